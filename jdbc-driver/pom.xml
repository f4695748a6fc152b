<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ashlar</groupId>
    <artifactId>ashlar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jdbc-driver</artifactId>
  <description>The JDBC driver and its self-contained jar.</description>

  <dependencies>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>planner-rules</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>hbase-scan</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <!-- The one that Avatica brings at run time. -->
      <version>5.3.5</version>
    </dependency>
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>testkit</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>driver-jar</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <configuration>
              <outputFile>${project.build.directory}/ashlar-jdbc.jar</outputFile>
            </configuration>
          </plugin>
          <!-- The next two list what the jar holds, for the release's third-party notices. -->
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-resources-plugin</artifactId>
            <executions>
              <execution>
                <id>class-path</id>
                <phase>package</phase>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
