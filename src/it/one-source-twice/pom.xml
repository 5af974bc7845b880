<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>twice</artifactId>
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
            <id>both</id>
            <goals><goal>compile</goal><goal>link</goal></goals>
            <configuration>
              <outputName>both</outputName>
              <includes>main.cpp</includes>
              <libraries>left, right</libraries>
            </configuration>
          </execution>
          <execution>
            <id>left</id>
            <goals><goal>compile</goal><goal>link</goal></goals>
            <configuration>
              <outputName>left</outputName>
              <outputType>static</outputType>
              <includes>*.cu</includes>
              <rdc>true</rdc>
              <defines>KERNEL=left RESET=resetLeft</defines>
            </configuration>
          </execution>
          <execution>
            <id>right</id>
            <goals><goal>compile</goal><goal>link</goal></goals>
            <configuration>
              <outputName>right</outputName>
              <outputType>static</outputType>
              <includes>*.cu</includes>
              <rdc>true</rdc>
              <defines>KERNEL=right RESET=resetRight</defines>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
