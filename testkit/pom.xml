<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ashlar</groupId>
    <artifactId>ashlar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>testkit</artifactId>
  <description>What the tests of several modules share. It is a plain module, since a build that skips tests makes no test jars.</description>

  <dependencies>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>cube-schema</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
