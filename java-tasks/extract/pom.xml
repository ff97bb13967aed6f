<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.subak</groupId>
    <artifactId>subak</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>subak-extract</artifactId>

  <properties>
    <jib.skip>false</jib.skip>
    <image.name>extract</image.name>
    <image.main>subak.extract.ExtractCommand</image.main>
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
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <classifier>${duckdb.platform}</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
