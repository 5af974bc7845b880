<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.example</groupId>
    <artifactId>geometry-parent</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>geometry</artifactId>
  <packaging>cuda</packaging>

  <properties>
    <cuda.outputType>static</cuda.outputType>
    <cuda.rdc>true</cuda.rdc>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>io.fatbin</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>@project.version@</version>
        <extensions>true</extensions>
      </plugin>
    </plugins>
  </build>
</project>
