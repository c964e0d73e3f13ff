<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="dungeon" tilewidth="16" tileheight="16" tilecount="30" columns="6">
 <image source="dungeon.png" width="96" height="80"/>
 <tile id="0" type="wall"/>
 <tile id="1" type="wall"/>
 <tile id="2" type="wall">
  <properties>
   <property name="glow" type="int" value="34"/>
  </properties>
 </tile>
 <tile id="3" type="floor"/>
 <tile id="4" type="floor"/>
 <tile id="5" type="floor"/>
 <tile id="6" type="wall"/>
 <tile id="7" type="wall"/>
 <tile id="8" type="wall">
  <properties>
   <property name="glow" type="int" value="34"/>
  </properties>
 </tile>
 <tile id="9" type="floor"/>
 <tile id="10" type="floor"/>
 <tile id="11" type="floor"/>
 <tile id="12" type="wall"/>
 <tile id="13" type="wall"/>
 <tile id="14" type="wall">
  <properties>
   <property name="glow" type="int" value="34"/>
  </properties>
 </tile>
 <tile id="15" type="floor"/>
 <tile id="16" type="floor"/>
 <tile id="17" type="floor"/>
 <tile id="18" type="wall"/>
 <tile id="19" type="wall"/>
 <tile id="20" type="wall">
  <properties>
   <property name="glow" type="int" value="34"/>
  </properties>
 </tile>
 <tile id="21" type="floor"/>
 <tile id="22" type="floor"/>
 <tile id="23" type="floor"/>
 <tile id="24" type="stairs"/>
 <tile id="25" type="door"/>
 <tile id="26" type="lava">
  <properties>
   <property name="glow" type="int" value="22"/>
  </properties>
  <animation>
   <frame tileid="26" duration="400"/>
   <frame tileid="27" duration="400"/>
  </animation>
 </tile>
 <tile id="27" type="lava">
  <properties>
   <property name="glow" type="int" value="22"/>
  </properties>
 </tile>
 <tile id="28" type="lava">
  <properties>
   <property name="glow" type="int" value="22"/>
  </properties>
 </tile>
 <tile id="29" type="floor"/>
</tileset>
