<items>
  <item src="café au lait.txt">nowhere.txt</item>
</items>
