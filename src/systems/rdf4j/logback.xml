<?xml version="1.0" encoding="UTF-8"?>
<!-- RDF4J's own settings write several lines to a file for each request. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %message%n%exception{1}</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="console" />
  </root>
</configuration>
