<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.ashlar.examples</groupId>
  <artifactId>ashlar-examples</artifactId>
  <version>1</version>
  <description>Queries a cube through Ashlar's driver, and through Calcite. It stands alone, to be copied.</description>

  <properties>
    <ashlar.version>0.1.0-SNAPSHOT</ashlar.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>io.ashlar.examples.DriverExample</exec.mainClass>
  </properties>

  <!-- Keeps shared libraries, such as Guava and Jackson, at the versions that Ashlar is tested with. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.ashlar</groupId>
        <artifactId>ashlar</artifactId>
        <version>${ashlar.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- For jdbc:ashlar: URLs. -->
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>jdbc-driver</artifactId>
    </dependency>
    <!-- The Calcite adapter, for jdbc:calcite: URLs. For a store in HBase it also needs the driver, or hbase-scan. -->
    <dependency>
      <groupId>io.ashlar</groupId>
      <artifactId>planner-rules</artifactId>
    </dependency>
    <!-- Calcite's own adapter for CSV files. It runs on the Calcite that Ashlar brings. -->
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-file</artifactId>
      <version>1.41.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.calcite</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.calcite.avatica</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Calcite and HBase log through SLF4J. An application has its own binding. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
