<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>dot</artifactId>
  <version>1.0</version>
  <packaging>cuda</packaging>

  <properties>
    <cuda.libraries>cublas</cuda.libraries>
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
