<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>weir-agent</artifactId>
  <name>Weir agent</name>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.17</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>1.18.17</version>
    </dependency>
    <dependency>
      <!-- Loaded only by attach and detach, on a JRE that has no attach API. -->
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <!-- Loaded only where the rules file has identity.jwt. -->
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
      <version>10.10</version>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>5.4.4</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>preact</artifactId>
      <version>10.26.4</version>
    </dependency>
    <dependency>
      <!-- What the libraries log through. LibraryLog sets it up. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>3.0.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-core</artifactId>
      <version>5.3.39</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-webmvc</artifactId>
      <version>5.3.39</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-test</artifactId>
      <version>5.3.39</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>10.1.59</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.servlet</groupId>
      <artifactId>javax.servlet-api</artifactId>
      <version>3.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.11</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <!-- The plain classes, for other modules. The agent itself is target/weir-agent.jar. -->
    <finalName>classes</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Unit and integration tests share the harness that starts Redis. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/src/harness/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Lists the bundled libraries, with the licences that their poms name. -->
        <artifactId>maven-remote-resources-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>process</goal>
            </goals>
            <configuration>
              <resourceBundles>
                <resourceBundle>org.apache.apache.resources:apache-jar-resource-bundle:1.7</resourceBundle>
              </resourceBundles>
              <outputDirectory>${project.build.directory}/packaging/list</outputDirectory>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.weir</excludeGroupIds>
              <attachToMain>false</attachToMain>
              <attachToTest>false</attachToTest>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Keeps each library's licence texts apart, as their names clash in one jar. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/packaging/texts/licenses</outputDirectory>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.weir</excludeGroupIds>
              <includes>**/LICENSE*,**/NOTICE*,META-INF/licenses/*,META-INF/AL2.0,META-INF/LGPL2.1</includes>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <stripVersion>true</stripVersion>
              <stripType>true</stripType>
              <overWriteReleases>true</overWriteReleases>
              <fileMappers>
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
              </fileMappers>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Gathers every run-time dependency into one jar, merging their service files. -->
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/packaging/merged.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- Renames the system properties that slf4j reads, as those are the application's. -->
              <relocations>
                <relocation>
                  <pattern>^(org\.slf4j\.simpleLogger\.|slf4j\.(provider|internal\.|detect))</pattern>
                  <shadedPattern>weir.bundled.$1</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>%regex[META-INF/(LICENSE|NOTICE|DEPENDENCIES|licenses/|AL2|LGPL).*]</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.webjars.npm:uplot</artifact>
                  <includes>
                    <include>**/dist/uPlot.esm.js</include>
                    <include>**/dist/uPlot.min.css</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.webjars.npm:preact</artifact>
                  <includes>
                    <include>**/dist/preact.module.js</include>
                    <include>**/dist/hooks.module.js</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Hides all but the launcher under the prefix and suffix that AgentClassLoader reads. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="merged" value="${project.build.directory}/packaging/merged.jar"/>
                <property name="agent" value="${project.build.directory}/weir-agent.jar"/>
                <property name="tree" value="${project.build.directory}/packaging/tree"/>
                <!-- Ant reads this form as local time, as zip stores it, so no zone shifts it. -->
                <property name="archive.time" value="01/01/2026 12:00 PM"/>
                <delete file="${agent}"/>
                <delete dir="${tree}"/>
                <unzip src="${merged}" dest="${tree}">
                  <firstmatchmapper>
                    <globmapper from="dev/weir/bootstrap/*" to="dev/weir/bootstrap/*"/>
                    <regexpmapper from="/webjars/.*/dist/(.+)$" to="weir-private/console/\1.weir"/>
                    <globmapper from="*" to="weir-private/*.weir"/>
                  </firstmatchmapper>
                </unzip>
                <!-- A browser finds a bare name only by an import map, which the page's policy forbids. -->
                <replace file="${tree}/weir-private/console/hooks.module.js.weir" encoding="UTF-8"
                         token='from"preact"' value='from"./preact.module.js"' failOnNoReplacements="true"/>
                <!-- In a folder of their own, so that an app never takes them for its own. -->
                <copy todir="${tree}/META-INF/weir">
                  <fileset file="${project.basedir}/../LICENSE"/>
                  <fileset dir="${project.build.directory}/packaging/texts"/>
                  <fileset file="${project.build.directory}/packaging/list/META-INF/DEPENDENCIES"/>
                  <!-- The texts that a library's own jar lacks. -->
                  <fileset dir="${project.basedir}/src" includes="licenses/**"/>
                </copy>
                <!-- Java 8 takes the bridge as a jar of its own. -->
                <zip destfile="${tree}/weir-private/bridge.jar.weir" modificationtime="${archive.time}">
                  <zipfileset file="${tree}/weir-private/java/lang/WeirBridge.class.weir" fullpath="java/lang/WeirBridge.class"/>
                </zip>
                <jar destfile="${agent}" basedir="${tree}" filesonly="true" modificationtime="${archive.time}">
                  <manifest>
                    <!-- Ant would name the JDK's vendor and build. -->
                    <attribute name="Created-By" value="Weir"/>
                    <attribute name="Premain-Class" value="dev.weir.bootstrap.Launcher"/>
                    <attribute name="Agent-Class" value="dev.weir.bootstrap.Launcher"/>
                    <attribute name="Main-Class" value="dev.weir.bootstrap.Launcher"/>
                    <attribute name="Can-Retransform-Classes" value="true"/>
                    <attribute name="Implementation-Title" value="Weir"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                  </manifest>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The bill of materials, for scanners. They cannot tell the libraries in the jar itself. -->
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <version>2.9.3</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>makeBom</goal>
            </goals>
            <configuration>
              <outputName>weir-agent.cdx</outputName>
              <outputFormat>json</outputFormat>
              <includeProvidedScope>false</includeProvidedScope>
              <includeSystemScope>false</includeSystemScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <it.version>${project.version}</it.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
