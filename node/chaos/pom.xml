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

  <artifactId>ringstore-chaos</artifactId>
  <description>Tests the promises on real processes under faults. It is run by scripts/chaos.</description>

  <dependencies>
    <dependency>
      <groupId>io.ringstore</groupId>
      <artifactId>ringstore-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ringstore</groupId>
      <artifactId>ringstore-checker</artifactId>
    </dependency>
  </dependencies>
</project>
