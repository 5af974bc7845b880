package io.fatbin.cuda.testkit;

/** The pom of a test's module. */
public final class Pom {
  private final String artifactId;
  private final String packaging;
  private final StringBuilder dependencies = new StringBuilder();
  private final StringBuilder properties = new StringBuilder();
  private final StringBuilder otherPlugins = new StringBuilder();
  private String plugin;
  private String more = "";

  private Pom(String artifactId, String packaging, String plugin) {
    this.artifactId = artifactId;
    this.packaging = packaging;
    this.plugin = plugin;
  }

  public static Pom cuda(String artifactId, String... settings) {
    return new Pom(artifactId, "cuda", "<extensions>true</extensions>").set(settings);
  }

  /** A Java module that embeds its native code. It does not make the plugin an extension. */
  public static Pom jar(String artifactId, String... settings) {
    return new Pom(
            artifactId,
            "jar",
            "<executions><execution><goals><goal>generate-loader</goal><goal>compile</goal><goal>embed</goal></goals></execution></executions>")
        .set(settings);
  }

  /** A Java module with these executions of the plugin. */
  public static Pom jarWith(String executions, String... settings) {
    return new Pom("app", "jar", executions).set(settings);
  }

  /** A Java module without the plugin. */
  public static Pom plainJar(String artifactId) {
    return new Pom(artifactId, "jar", null);
  }

  public static Pom reactor(String... modules) {
    return new Pom("all", "pom", null)
        .more(
            "<modules><module>"
                + String.join("</module><module>", modules)
                + "</module></modules>");
  }

  /** Sets properties, given as name=value without the prefix cuda. */
  public Pom set(String... settings) {
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      properties.append("<cuda.%s>%s</cuda.%1$s>".formatted(parts[0], parts[1]));
    }
    return this;
  }

  /** Adds to the properties' element. */
  public Pom properties(String xml) {
    properties.append(xml);
    return this;
  }

  /** Adds to the plugin's element. */
  public Pom plugin(String xml) {
    plugin += xml;
    return this;
  }

  /** Adds another plugin, given as group:artifact:version, after this one. */
  public Pom also(String coordinates, String xml) {
    String[] id = coordinates.split(":");
    otherPlugins.append(
        "<plugin><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</plugin>"
            .formatted(id[0], id[1], id[2], xml));
    return this;
  }

  /** Adds to the project's element. */
  public Pom more(String xml) {
    more += xml;
    return this;
  }

  public Pom uses(String other) {
    return uses(other, "<type>cuda</type>");
  }

  public Pom uses(String other, String xml) {
    dependencies.append(
        "<dependency><groupId>org.example</groupId><artifactId>%s</artifactId><version>1</version>%s</dependency>"
            .formatted(other, xml));
    return this;
  }

  @Override
  public String toString() {
    String build =
        plugin == null
            ? ""
            : "<build><plugins><plugin><groupId>io.fatbin</groupId><artifactId>cuda-maven-plugin</artifactId><version>%s</version>%s</plugin>%s</plugins></build>"
                .formatted(System.getProperty("it.version"), plugin, otherPlugins);
    return """
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>org.example</groupId><artifactId>%s</artifactId><version>1</version>
      <packaging>%s</packaging>
      <properties>
        <maven.compiler.release>25</maven.compiler.release>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        %s%s
      </properties>
      <dependencies>%s</dependencies>%s%s
    </project>
    """
        .formatted(
            artifactId,
            packaging,
            properties.indexOf("gpuArchs") < 0 ? "<cuda.gpuArchs>sm_80</cuda.gpuArchs>" : "",
            properties,
            dependencies,
            more,
            build);
  }
}
