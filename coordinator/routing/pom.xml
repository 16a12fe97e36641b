<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ringstore</groupId>
    <artifactId>ringstore-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ringstore-routing</artifactId>
  <description>Consistency levels, and the coordination of reads and writes.</description>

  <dependencies>
    <dependency>
      <groupId>io.ringstore</groupId>
      <artifactId>ringstore-fuzz</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.ringstore</groupId>
      <artifactId>ringstore-model</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
