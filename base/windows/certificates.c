#include "base/certificates.h"

#include "base/windows/win32.h"

#define SECURITY_WIN32
#include <wincrypt.h>

#include <schannel.h>
#include <security.h>

enum { LONGEST_HOST = 256 };

static bool is_valid_for(PCCERT_CHAIN_CONTEXT chain, const char *host)
{
    /* Wine's policy passes a chain that ends at no authority. */
    if (chain->TrustStatus.dwErrorStatus & CERT_TRUST_IS_PARTIAL_CHAIN)
        return false;
    wchar_t name[LONGEST_HOST];
    if (!MultiByteToWideChar(CP_UTF8, 0, host, -1, name, LONGEST_HOST))
        return false;
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {
        .cbSize = sizeof server, .dwAuthType = AUTHTYPE_SERVER, .pwszServerName = name};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS status = {.cbSize = sizeof status};
    return CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain, &policy, &status) &&
           status.dwError == 0;
}

bool kp_is_trusted_by_schannel(void *context, const char *host)
{
    PCCERT_CONTEXT certificate = NULL;
    if (QueryContextAttributesW(context, SECPKG_ATTR_REMOTE_CERT_CONTEXT, (void *)&certificate) !=
        SEC_E_OK)
        return false;
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted};
    PCCERT_CHAIN_CONTEXT chain = NULL;
    bool ok = CertGetCertificateChain(NULL, certificate, NULL, certificate->hCertStore, &wanted, 0,
                                      NULL, &chain) &&
              is_valid_for(chain, host);
    if (chain)
        CertFreeCertificateChain(chain);
    CertFreeCertificateContext(certificate);
    return ok;
}
