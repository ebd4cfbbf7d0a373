<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.replicheck</groupId>
    <artifactId>replicheck-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>replicheck-testkit</artifactId>
  <name>Replicheck testkit</name>
  <description>Simulation tests for JUnit: faults, invariants, shrinking, replay and reports</description>

  <properties>
    <module.name>dev.replicheck.testkit</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.replicheck</groupId>
      <artifactId>replicheck-simnet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.replicheck</groupId>
      <artifactId>replicheck-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <!-- Only to compile the appender for those who have Logback: the oldest that they may have. SLF4J 2 ignores it. -->
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>1.2.13</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only to test that its assumptions are recognised. -->
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
    <!-- The timeline's tests name an installed browser and driver, so Selenium fetches nothing. -->
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!--
    JUnit's launcher must have the version of the user's JUnit, or no test of theirs runs. Maven does not align the two,
    but Surefire and IDEs bring the right launcher when there is none. So ours is passed on only where nothing else
    brings one: to a soak, and to Gradle, which does align them.
  -->
  <profiles>
    <profile>
      <id>with-launcher</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-launcher</artifactId>
          <optional>false</optional>
        </dependency>
      </dependencies>
    </profile>
    <!-- Any active profile turns the default one off. Gradle does not evaluate this condition. -->
    <profile>
      <id>without-launcher</id>
      <activation>
        <property>
          <name>exec.mainClass</name>
          <value>!dev.replicheck.testkit.soak.Soak</value>
        </property>
      </activation>
    </profile>
  </profiles>
</project>
