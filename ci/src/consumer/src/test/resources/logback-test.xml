<!-- For the builds that have Logback, which would otherwise print everything. -->
<configuration>
  <root level="WARN"/>
</configuration>
