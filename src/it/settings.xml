<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the integration tests copy what the local repository already has. -->
<settings>
  <profiles>
    <profile>
      <id>local</id>
      <activation><activeByDefault>true</activeByDefault></activation>
      <repositories>
        <repository><id>local</id><url>@localRepositoryUrl@</url></repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository><id>local</id><url>@localRepositoryUrl@</url></pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
