<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>histogram</artifactId>
  <version>1.2.0</version>
  <packaging>cuda</packaging>

  <properties>
    <histogram.bins>16</histogram.bins>
    <cuda.gpuArchs>sm_80,sm_90</cuda.gpuArchs>
    <cuda.outputType>shared</cuda.outputType>
    <cuda.soVersion>1</cuda.soVersion>
    <cuda.publicHeaderDirectories>src/main/include,src/main/cuda-templates</cuda.publicHeaderDirectories>
    <cuda.packages>fmt=11</cuda.packages>
    <cuda.libraries>fmt</cuda.libraries>
    <cuda.testPackages>gtest</cuda.testPackages>
    <cuda.testLibraries>gtest,gtest_main</cuda.testLibraries>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>io.fatbin</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>@project.version@</version>
        <extensions>true</extensions>
        <configuration>
          <sourceSets>
            <sourceSet>
              <directory>src/text</directory>
            </sourceSet>
          </sourceSets>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
