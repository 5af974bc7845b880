<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>tools</artifactId>
  <version>1.0</version>
  <packaging>cuda</packaging>

  <properties>
    <cuda.gpuArchs>sm_80</cuda.gpuArchs>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>io.fatbin</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>@project.version@</version>
        <extensions>true</extensions>
        <executions>
          <execution>
            <id>narrow</id>
            <goals><goal>compile</goal><goal>link</goal></goals>
            <configuration>
              <outputName>narrow</outputName>
              <includes>print.cu</includes>
              <defines>ITEM=pair&lt;int,int> 'GREETING="hello, narrow world"'</defines>
              <linkerArgs>-Wl,-z,now</linkerArgs>
            </configuration>
          </execution>
          <execution>
            <id>wide</id>
            <goals><goal>compile</goal><goal>link</goal></goals>
            <configuration>
              <outputName>wide</outputName>
              <defines>
                <define>ITEM=pair&lt;long, long></define>
                <define>GREETING="hello, wide"</define>
              </defines>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
