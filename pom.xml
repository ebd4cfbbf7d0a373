<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.replicheck</groupId>
  <artifactId>replicheck-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Replicheck</name>
  <description>Deterministic simulation testing for game-state replication</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>simnet</module>
    <module>runtime</module>
    <module>testkit</module>
    <module>specs</module>
    <module>ci</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <argLine/>
    <!-- Tests tagged slow run under -Pchecks, or with -DexcludedGroups= -->
    <excludedGroups>slow</excludedGroups>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>4.2.21.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-bom</artifactId>
        <version>2.0.20</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.ow2.asm</groupId>
        <artifactId>asm-bom</artifactId>
        <version>9.11</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-bom</artifactId>
        <version>5.24.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>dev.replicheck</groupId>
        <artifactId>replicheck-simnet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.replicheck</groupId>
        <artifactId>replicheck-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.replicheck</groupId>
        <artifactId>replicheck-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.replicheck</groupId>
        <artifactId>replicheck-specs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- Later jqwik versions print unrelated text into users' test output. -->
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>org.awaitility</groupId>
        <artifactId>awaitility</artifactId>
        <version>4.4.0</version>
      </dependency>
      <dependency>
        <groupId>org.xerial</groupId>
        <artifactId>sqlite-jdbc</artifactId>
        <version>3.54.1.0</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <parameters>true</parameters>
          <compilerArgs>
            <!-- By default each shape of string concatenation is linked at run time, which slows a user's first seed. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <!--
            SQLite's driver loads native code, which JDK 24 and later warn of unless it is allowed. The tests end before
            the optimising compiler pays for itself; for thousands of seeds, pass -DargLine=-XX:TieredStopAtLevel=4.
          -->
          <argLine>-XX:+UseSerialGC -Xmn256m -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED @{argLine}</argLine>
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <jqwik.database>target/jqwik-database-${surefire.forkNumber}</jqwik.database>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the specs of other projects' libraries, which a plain build need not download. -->
    <profile>
      <id>libraries</id>
      <modules>
        <module>libraries</module>
      </modules>
    </profile>

    <!-- Adds the static checks, the slow tests and the libraries' specs: mvn -Pchecks verify -->
    <profile>
      <id>checks</id>
      <modules>
        <module>libraries</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked,deprecation,removal,fallthrough,cast</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <!-- The last Error Prone that runs on JDK 17. -->
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.replicheck</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <palantirJavaFormat>
                  <version>2.103.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>de.thetaphi</groupId>
            <artifactId>forbiddenapis</artifactId>
            <version>3.11</version>
            <configuration>
              <signaturesFiles>
                <signaturesFile>${maven.multiModuleProjectDirectory}/.ci/forbidden-apis.txt</signaturesFile>
              </signaturesFiles>
              <!-- Default locales and charsets differ between machines. -->
              <bundledSignatures>
                <bundledSignature>jdk-unsafe</bundledSignature>
              </bundledSignatures>
              <suppressAnnotations>
                <suppressAnnotation>**.OutsideSimulation</suppressAnnotation>
              </suppressAnnotations>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
      <properties>
        <excludedGroups/>
        <!--
          Netty returns a future from every write, wire messages are records that carry byte arrays,
          and live objects such as nodes and channels are compared by identity on purpose.
        -->
        <errorprone.options>-Xep:FutureReturnValueIgnored:OFF -Xep:ArrayRecordComponent:OFF -Xep:ReferenceEquality:OFF</errorprone.options>
      </properties>
    </profile>

    <!-- Adds the jars of sources and Javadoc: mvn -Prelease install -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <failOnWarnings>true</failOnWarnings>
              <detectOfflineLinks>false</detectOfflineLinks>
              <!-- The jars have module names but no module descriptors. -->
              <legacyMode>true</legacyMode>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
