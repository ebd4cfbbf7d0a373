<?xml version="1.0" encoding="UTF-8"?>
<slice format="1">
  <entity name="mount">
    <Health max="50"/>
  </entity>
  <entity name="barrel">
    <Turret damage="5" guards="mount">
      <muzzle z="2.0"/>
      <preventOverride>
        <item>arc</item>
      </preventOverride>
    </Turret>
  </entity>
</slice>
