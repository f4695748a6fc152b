<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ashlar</groupId>
    <artifactId>ashlar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>model-tools</artifactId>
  <description>Drafts models from data, and imports them from Kylin.</description>

  <dependencies>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>cube-manager</artifactId>
    </dependency>
    <!-- Launched, never linked: it only sets the order of the build. -->
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>builder</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
