<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="keep" tilewidth="16" tileheight="16" tilecount="3" columns="0">
 <tile id="0"><image source="moss.png" width="16" height="16"/></tile>
 <tile id="1">
  <image source="stone.png" width="16" height="16"/>
  <objectgroup><object id="1" template="crate.tx" x="0" y="0" width="4"/></objectgroup>
 </tile>
 <tile id="2">
  <image source="tree.png" width="16" height="32"/>
  <objectgroup><object id="1" x="4" y="20" width="8" height="12"/></objectgroup>
 </tile>
</tileset>
