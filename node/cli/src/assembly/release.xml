<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <!-- Modes are given, so that the builder's umask does not decide who can run it. -->
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../../scripts</directory>
      <outputDirectory>bin</outputDirectory>
      <includes>
        <include>ringstore</include>
        <include>ringstore-prepare</include>
        <include>ring-status</include>
        <include>bootstrap-node</include>
        <include>lib/*</include>
      </includes>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory>lib</outputDirectory>
      <includes>
        <include>ringstore-cli.jar</include>
        <include>native/*</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory></outputDirectory>
      <!-- By name, so that no key or data that someone left in the checkout is shipped. -->
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>config/ringstore.yaml</include>
        <include>config/ringstore.service</include>
        <include>config/Dockerfile</include>
        <include>config/kubernetes.yaml</include>
        <include>config/envoy.yaml</include>
        <include>config/alerts.yaml</include>
        <include>config/dashboard.json</include>
        <include>docs/*.md</include>
        <include>docs/*.png</include>
        <include>docs/*.svg</include>
        <include>docs/examples/*.md</include>
        <include>docs/examples/java/*.java</include>
        <include>docs/examples/node/chat.js</include>
        <include>docs/examples/node/package.json</include>
        <include>proto/src/main/protobuf/ringstore/v1/*.proto</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </dependencySet>
  </dependencySets>
</assembly>
