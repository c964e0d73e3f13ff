<?xml version="1.0" encoding="UTF-8"?>
<tileset name="grid" tilewidth="4" tileheight="4" objectalignment="top">
 <tileoffset x="1" y="-2"/>
 <properties><property name="biome" value="cave"/></properties>
 <image source="../t.bmp"/>
 <tile id="1" type="water">
  <properties><property name="wet" type="bool" value="true"/></properties>
  <objectgroup><object id="1" width="4" height="2"/></objectgroup>
  <animation><frame tileid="1" duration="100"/><frame tileid="9" duration="200"/></animation>
 </tile>
 <tile id="2"><properties><property name="secret" type="file" value="secret.txt"/></properties></tile>
</tileset>
