<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ashlar</groupId>
    <artifactId>ashlar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>hbase-scan</artifactId>
  <description>The HBase store: rowkeys, range scans, the coprocessor and bulk load.</description>

  <dependencies>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>cube-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-shaded-client</artifactId>
    </dependency>
    <!-- Coprocessor hooks, HFile writers and bulk load: the region server and the builder bring their own. -->
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-shaded-mapreduce</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <outputFile>${project.build.directory}/ashlar-coprocessor.jar</outputFile>
          <artifactSet>
            <includes>
              <include>io.ashlar:*</include>
              <include>com.google.guava:*</include>
              <include>org.apache.datasketches:*</include>
              <include>org.roaringbitmap:*</include>
            </includes>
          </artifactSet>
          <!-- HBase loads a table's jar ahead of its own libraries, so nothing needs relocating. -->
          <minimizeJar>true</minimizeJar>
          <entryPoints>
            <entryPoint>io.ashlar.hbase.CubeObserver</entryPoint>
          </entryPoints>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
