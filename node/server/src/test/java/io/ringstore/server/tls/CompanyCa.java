package io.ringstore.server.tls;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** An operator's own authority: a root, and an intermediate that issues to anyone. */
public final class CompanyCa {
  /** A certificate followed by the intermediate one, and its key. */
  @SuppressWarnings("ArrayRecordComponent") // As TLS libraries take it.
  public record Issued(X509Certificate[] chain, PrivateKey key) {}

  private final KeyPair issuingKeys = keys("EC");
  private final X500Name issuing;
  private final X509Certificate intermediate;
  public final X509Certificate root;

  public CompanyCa(String company) throws Exception {
    KeyPair rootKeys = keys("EC");
    X500Name name = new X500Name("CN=" + company);
    issuing = new X500Name("CN=" + company + " servers");
    BasicConstraints authority = new BasicConstraints(true);
    root =
        sign(
            draft(name, name, rootKeys, 30)
                .addExtension(Extension.basicConstraints, true, authority),
            rootKeys);
    intermediate =
        sign(
            draft(name, issuing, issuingKeys, 30)
                .addExtension(Extension.basicConstraints, true, authority),
            rootKeys);
  }

  public Issued issue(String dnsName) throws Exception {
    return issue(dnsName, "EC", 20);
  }

  /** For 127.0.0.1 and a name, until so many days from now. With no purposes, for any. */
  Issued issue(String dnsName, String algorithm, int days, KeyPurposeId... purposes)
      throws Exception {
    KeyPair keys = keys(algorithm);
    GeneralName[] names = {
      new GeneralName(GeneralName.dNSName, dnsName),
      new GeneralName(GeneralName.iPAddress, "127.0.0.1")
    };
    X509v3CertificateBuilder draft =
        draft(issuing, new X500Name("CN=server"), keys, days)
            .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    if (purposes.length > 0) {
      draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    }
    return new Issued(
        new X509Certificate[] {sign(draft, issuingKeys), intermediate}, keys.getPrivate());
  }

  /** Keys come out in OpenSSL's traditional form. */
  public static String pem(Object... objects) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      for (Object each : objects) {
        writer.writeObject(each);
      }
    }
    return text.toString();
  }

  /** Writes the three files that {@link TlsDirectory#settings} names. */
  public void install(Issued issued, Path dir) throws IOException {
    Files.createDirectories(dir);
    Files.writeString(dir.resolve("node.pem"), pem((Object[]) issued.chain()));
    Files.writeString(
        dir.resolve("node.key"), Pem.encode("PRIVATE KEY", issued.key().getEncoded()));
    Files.writeString(dir.resolve("ca.pem"), pem(root));
  }

  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, KeyPair keys, int days) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        issuer,
        BigInteger.valueOf(System.nanoTime()).abs(),
        Date.from(now.minus(Duration.ofDays(5))),
        Date.from(now.plus(Duration.ofDays(days))),
        subject,
        keys.getPublic());
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, KeyPair signer)
      throws Exception {
    return new JcaX509CertificateConverter()
        .getCertificate(
            draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer.getPrivate())));
  }

  private static KeyPair keys(String algorithm) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals("RSA") ? 2_048 : algorithm.equals("EC") ? 256 : 255);
    return generator.generateKeyPair();
  }
}
