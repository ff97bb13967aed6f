<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.subak</groupId>
    <artifactId>subak</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>subak-compute-features</artifactId>

  <properties>
    <jib.skip>false</jib.skip>
    <image.name>compute-features</image.name>
    <image.main>subak.compute.ComputeFeaturesCommand</image.main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.subak</groupId>
      <artifactId>subak-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>io.subak</groupId>
      <artifactId>subak-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <classifier>${duckdb.platform}</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
