<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.replicheck</groupId>
    <artifactId>replicheck-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>replicheck-libraries</artifactId>
  <name>Replicheck libraries</name>
  <description>Specs that run other projects' libraries, unmodified, under faults</description>

  <properties>
    <module.name>dev.replicheck.libraries</module.name>
    <maven.install.skip>true</maven.install.skip>
    <!-- ci/real-bugs sets these to the versions that shipped a bug, and to those that fixed it. -->
    <grpc.version>1.85.1</grpc.version>
    <jedis.version>8.0.2</jedis.version>
    <lettuce.version>7.9.0.RELEASE</lettuce.version>
    <microraft.version>0.9</microraft.version>
    <netty.version>4.2.21.Final</netty.version>
    <vertx.version>5.2.3</vertx.version>
    <!-- Every spec here is slow, and whoever builds this module has asked for them. -->
    <excludedGroups/>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.replicheck</groupId>
      <artifactId>replicheck-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
      <version>${grpc.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-stub</artifactId>
      <version>${grpc.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>${lettuce.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.microraft</groupId>
      <artifactId>microraft</artifactId>
      <version>${microraft.version}</version>
      <scope>test</scope>
      <exclusions>
        <!-- Version 0.7 depends on a Maven plugin by mistake. -->
        <exclusion>
          <groupId>net.ju-n.maven.plugins</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>${vertx.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>${jedis.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
