<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.subak</groupId>
    <artifactId>subak</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>subak-publish-manifest</artifactId>

  <properties>
    <jib.skip>false</jib.skip>
    <image.name>publish-manifest</image.name>
    <image.main>subak.publish.PublishManifestCommand</image.main>
    <image.libraries>none</image.libraries>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.subak</groupId>
      <artifactId>subak-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>io.subak</groupId>
      <artifactId>subak-core</artifactId>
    </dependency>
  </dependencies>
</project>
