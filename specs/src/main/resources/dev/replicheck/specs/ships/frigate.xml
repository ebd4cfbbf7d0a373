<?xml version="1.0" encoding="UTF-8"?>
<!-- A slower sloop with a second, heavier gun. -->
<slice format="1">
  <instance name="body" slice="sloop">
    <override entity="hull">
      <Engine speed="50"/>
    </override>
  </instance>
  <instance name="stern" slice="gun">
    <override entity="barrel">
      <Transform parent="body/hull">
        <position z="-12"/>
      </Transform>
      <Gun ship="body/hull" calibre="24"/>
    </override>
  </instance>
</slice>
