<?xml version="1.0" encoding="UTF-8"?>
<slice format="1">
  <entity name="hull">
    <Health max="400"/>
    <Engine version="3" thrust="8" warmUp="250ms"/>
    <Everything>
      <route>
        <item name="Café &amp; dock" dock="left/mount">
          <at x="1.0" y="0.0" z="2.0"/>
          <loads>
            <item>ORE</item>
            <item>FUEL</item>
          </loads>
        </item>
      </route>
      <stock>
        <item key="ORE" value="12"/>
      </stock>
    </Everything>
  </entity>
  <instance name="left" slice="xml/gun">
    <override entity="barrel">
      <Turret damage="5">
        <muzzle x="-1.5"/>
        <forceOverride>
          <item>damage</item>
        </forceOverride>
      </Turret>
    </override>
    <override entity="mount">
      <remove>
        <item>Health</item>
      </remove>
      <add>
        <Health-armoured max="90"/>
      </add>
    </override>
  </instance>
  <instance name="right" slice="xml/gun">
    <override entity="barrel">
      <Turret guards="hull"/>
    </override>
    <override entity="mount" deleted="true"/>
  </instance>
</slice>
