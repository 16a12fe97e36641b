package io.ringstore.server.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.server.config.ConfigException;
import io.ringstore.server.config.TlsConfig;
import io.ringstore.server.tls.CompanyCa.Issued;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator's own PEM files. */
class NodeTlsTest {
  private static final String NAME = "nodes.db.example";

  @TempDir Path dir;
  private final CompanyCa company = new CompanyCa("Acme");

  NodeTlsTest() throws Exception {}

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC"})
  void aChainLoadsWithAKeyInEitherForm(String algorithm) throws Exception {
    Issued issued = company.issue(NAME, algorithm, 20);
    company.install(issued, dir);
    assertThat(load().expiry()).isEqualTo(issued.chain()[0].getNotAfter().toInstant());

    String traditional =
        algorithm.equals("RSA") ? CompanyCa.pem(issued.key()) : asEcparamWritesIt(issued);
    assertThat(traditional).contains("BEGIN " + algorithm + " PRIVATE KEY");
    Files.writeString(dir.resolve("node.key"), traditional);
    assertThat(load().expiry()).isEqualTo(issued.chain()[0].getNotAfter().toInstant());
  }

  @Test
  void anUnfitCertificateIsRefusedWithItsCause() throws Exception {
    company.install(company.issue(NAME, "EC", -1), dir);
    refused("node.pem", "expired at");
    company.install(company.issue("*.db.example"), dir);
    refused("node.pem", "lacks the DNS name nodes.db.example");
    company.install(company.issue(NAME, "EC", 20, KeyPurposeId.id_kp_serverAuth), dir);
    refused("node.pem", "client authentication");
    company.install(new CompanyCa("Other").issue(NAME), dir);
    refused("node.pem", "would refuse this certificate");
    Files.writeString(
        dir.resolve("node.pem"), Files.readString(dir.resolve("node.pem")).substring(0, 200));
    refused("node.pem", "cut short");
    Files.writeString(dir.resolve("node.pem"), "");
    refused("node.pem", "no PEM certificate");
  }

  @Test
  void anUnfitKeyIsRefusedWithItsCause() throws Exception {
    company.install(company.issue(NAME, "Ed25519", 20), dir);
    refused("node.key", "use RSA or EC");
    Issued issued = company.issue(NAME);
    company.install(issued, dir);
    Path key = dir.resolve("node.key");
    Files.writeString(key, Pem.encode("PRIVATE KEY", company.issue(NAME).key().getEncoded()));
    refused("node.key", "not the key of the first certificate");
    var cipher =
        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.PBE_SHA1_3DES)
            .setProvider(new BouncyCastleProvider())
            .setPassword("pw".toCharArray());
    Files.writeString(key, CompanyCa.pem(new JcaPKCS8Generator(issued.key(), cipher.build())));
    refused("node.key", "encrypted");
    Files.delete(key);
    refused("node.key", "no such file");
  }

  @Test
  void aTokenInPlaceOfItsHashIsRefusedAndNotShown() throws Exception {
    company.install(company.issue(NAME), dir);
    String token = Secrets.newToken();
    Files.writeString(dir.resolve("admin.sha256"), token);
    assertThatThrownBy(this::load)
        .hasMessageContaining("not the token itself")
        .hasMessageNotContaining(token);
  }

  private static String asEcparamWritesIt(Issued issued) throws IOException {
    var secret =
        ECPrivateKey.getInstance(
            PrivateKeyInfo.getInstance(issued.key().getEncoded()).parsePrivateKey());
    return Pem.encode("EC PARAMETERS", X9ObjectIdentifiers.prime256v1.getEncoded())
        + Pem.encode(
            "EC PRIVATE KEY",
            new ECPrivateKey(256, secret.getKey(), X9ObjectIdentifiers.prime256v1).getEncoded());
  }

  private void refused(String file, String cause) {
    assertThatThrownBy(this::load)
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith(dir.resolve(file) + ": ")
        .hasMessageContaining(cause);
  }

  private NodeTls load() {
    return new NodeTls(
        new TlsConfig(
            dir.resolve("node.pem"),
            dir.resolve("node.key"),
            dir.resolve("ca.pem"),
            NAME,
            Optional.of(dir.resolve("admin.sha256"))));
  }
}
