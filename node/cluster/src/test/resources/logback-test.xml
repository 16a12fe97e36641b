<configuration>
  <appender name="errors" class="io.ringstore.cluster.sim.LoggedErrors"/>
  <root level="ERROR">
    <appender-ref ref="errors"/>
  </root>
</configuration>
