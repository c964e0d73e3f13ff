#include "base/path.h"
#include "packager/explain/retained.h"
#include "packager/report/sections.h"
#include "packager/ship/budget.h"

/* What is known of each asset that ships. */
typedef struct row {
    uint32_t asset, twin, root;
    uint64_t retained;
} row;
typedef KP_ARRAY(row) rows;

typedef enum column { SHIPS, SIZE, STORED, IN_FILE, PAGE, TWIN, RETAINED, ROOT, COLUMNS } column;

static const char *const column_keys[COLUMNS] = {"ships", "size", "stored",   "file",
                                                 "page",  "twin", "retained", "root"};

static rows gather_rows(const kp_plan *plan, const kp_packing *packing)
{
    rows all = {0};
    kp_table first_by_content = {0};
    kp_retained retained = kp_find_retained(plan, packing);
    for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++) {
        if (!kp_ships(plan, asset))
            continue;
        const kp_asset_size *sizes = &packing->sizes[asset];
        uint64_t bytes_in_file[] = {sizes->content, sizes->file};
        uint32_t first =
            kp_table_add(&first_by_content, kp_hash(bytes_in_file, sizeof bytes_in_file), asset);
        KP_PUSH(&all, (row){.asset = asset,
                            .twin = first == asset ? KP_NONE : first,
                            .retained = retained.assets[asset].retained.bytes});
    }
    kp_free_retained(&retained);
    kp_table_free(&first_by_content);
    return all;
}

const char *kp_describe_root(kp_data *data, const char *key, kp_tracer *tracer, const kp_root *root)
{
    static const char *const kinds[] = {[KP_STEP_CODE] = "code",
                                        [KP_STEP_ID] = "id",
                                        [KP_STEP_KEEP] = "keep",
                                        [KP_STEP_SUPPORTS] = "supports"};
    kp_chain chain = {0};
    kp_chain_of_root(tracer, root, &chain);
    kp_data_open(data, key, '[');
    KP_EACH (step, &chain.steps) {
        kp_data_open(data, NULL, '[');
        kp_data_word(data, kinds[step->kind]);
        kp_data_word(data, step->name);
        kp_data_place(data, step->place);
        kp_data_close(data, ']');
    }
    kp_data_close(data, ']');
    free(chain.steps.items);
    return chain.advice;
}

/* Writes the chain of each ID or selector once, and tells the rows which is theirs. */
static void write_roots(kp_data *data, const kp_plan *plan, rows *all)
{
    const kp_node *nodes = plan->graph.nodes;
    kp_table numbers = {0};
    kp_tracer tracer = {plan};
    kp_data_open(data, "roots", '[');
    KP_EACH (item, all) {
        const kp_root *root = &plan->roots.items[nodes[nodes[item->asset].root].label];
        uint32_t next = (uint32_t)numbers.count;
        uintptr_t holder = root->live   ? (uintptr_t)root->live
                           : root->keep ? (uintptr_t)root->keep
                                        : (uintptr_t)root->supported;
        item->root = kp_table_add(&numbers, holder, next);
        if (item->root == next)
            kp_describe_root(data, NULL, &tracer, root);
    }
    kp_data_close(data, ']');
    kp_table_free(&numbers);
    kp_free_tracer(&tracer);
}

static void write_cell(kp_data *data, const kp_packing *packing, const row *item, column which)
{
    const kp_asset_size *sizes = &packing->sizes[item->asset];
    const uint32_t indices[COLUMNS] = {
        [SHIPS] = item->asset, [IN_FILE] = sizes->file, [TWIN] = item->twin, [ROOT] = item->root};
    if (which == SIZE || which == STORED)
        kp_data_number(data, which == SIZE ? sizes->size : sizes->stored);
    else if (which == PAGE)
        kp_data_index(data, sizes->page ? sizes->page - 1U : KP_NONE);
    else if (which == RETAINED)
        kp_data_number(data, item->retained);
    else
        kp_data_index(data, indices[which]);
}

/* An absolute path is cut to its last part, since the page is made to be passed on. */
static void write_pack(kp_data *data, const kp_packing *packing)
{
    const char *path = packing->files.count ? packing->files.items->path : "";
    kp_data_key(data, "pack");
    kp_data_text(data, kp_is_absolute(path) ? kp_path_leaf(path) : path);
}

static void write_files(kp_data *data, const kp_packing *packing)
{
    kp_data_open(data, "files", '[');
    KP_EACH (file, &packing->files) {
        kp_data_open(data, NULL, '{');
        kp_data_key(data, "path");
        kp_data_text(data, kp_path_leaf(file->path));
        kp_data_key(data, "state");
        kp_data_number(data, file->state);
        kp_data_key(data, "size");
        kp_data_number(data, file->size);
        kp_data_key(data, "index");
        kp_data_number(data, file->index_size);
        kp_data_close(data, '}');
    }
    kp_data_close(data, ']');
}

static void write_pages(kp_data *data, const kp_packing *packing)
{
    kp_data_open(data, "pages", '[');
    KP_EACH (page, &packing->pages) {
        kp_data_open(data, NULL, '[');
        kp_data_text(data, page->name);
        kp_data_number(data, page->width);
        kp_data_number(data, page->height);
        kp_data_number(data, page->stored);
        kp_data_close(data, ']');
    }
    kp_data_close(data, ']');
}

static void write_budgets(kp_data *data, const kp_plan *plan, const kp_packing *packing,
                          kp_diag *diag)
{
    kp_data_open(data, "budgets", '[');
    KP_EACH (budget, &plan->sku->budget) {
        kp_data_open(data, NULL, '{');
        kp_data_key(data, "label");
        kp_data_text(data, budget->text);
        kp_data_key(data, "size");
        kp_data_number(data, kp_budget_used(plan, packing, budget, diag));
        kp_data_key(data, "limit");
        kp_data_number(data, budget->size);
        kp_data_close(data, '}');
    }
    kp_data_close(data, ']');
}

void kp_describe_sku(kp_data *data, const kp_replay *replay, kp_diag *diag)
{
    const kp_plan *plan = &replay->plan;
    const kp_packing *packing = &replay->packing;
    rows all = gather_rows(plan, packing);
    kp_data_open(data, NULL, '{');
    kp_data_key(data, "name");
    kp_data_text(data, plan->sku->name);
    kp_data_key(data, "audited");
    kp_data_number(data, plan->sku->audit);
    write_pack(data, packing);
    write_files(data, packing);
    write_pages(data, packing);
    write_budgets(data, plan, packing, diag);
    write_roots(data, plan, &all);
    for (column which = SHIPS; which < COLUMNS; which++) {
        kp_data_open(data, column_keys[which], '[');
        KP_EACH (item, &all)
            write_cell(data, packing, item, which);
        kp_data_close(data, ']');
    }
    kp_data_close(data, '}');
    free(all.items);
}
