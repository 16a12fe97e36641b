package io.ringstore.server.tls;

import com.google.common.collect.Comparators;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes P-256 keys, and the certificates of an authority and of its nodes. */
final class Issuer {
  private static final Duration AUTHORITY_LIFE = Duration.ofDays(3_650);

  /** So that a host whose clock is behind takes a new certificate. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private Issuer() {}

  /** Each has a name of its own, so that an old and a new one can be trusted side by side. */
  static KeyedChain authority() throws IOException {
    try {
      KeyPair keys = newKeys();
      X500Name name = named("Ringstore CA " + UUID.randomUUID());
      X509v3CertificateBuilder draft =
          draft(name, name, keys.getPublic(), Instant.now().plus(AUTHORITY_LIFE))
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      KeyedChain signer = new KeyedChain(List.of(), keys.getPrivate());
      return new KeyedChain(List.of(sign(draft, signer)), keys.getPrivate());
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException("cannot make a certificate: " + e.getMessage(), e);
    }
  }

  /** It ends no later than its authority's. */
  static KeyedChain node(KeyedChain authority, String name, Collection<String> hosts, Duration life)
      throws IOException {
    X509Certificate root = authority.chain().get(0);
    GeneralName[] names =
        hosts.stream()
            .map(
                host ->
                    new GeneralName(
                        InetAddresses.isInetAddress(host)
                            ? GeneralName.iPAddress
                            : GeneralName.dNSName,
                        host))
            .toArray(GeneralName[]::new);
    KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    try {
      KeyPair keys = newKeys();
      X509v3CertificateBuilder draft =
          draft(
                  X500Name.getInstance(root.getSubjectX500Principal().getEncoded()),
                  named(name),
                  keys.getPublic(),
                  Comparators.min(Instant.now().plus(life), authority.expiry()))
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
              .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(root.getPublicKey()));
      return new KeyedChain(List.of(sign(draft, authority)), keys.getPrivate());
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException("cannot make a certificate: " + e.getMessage(), e);
    }
  }

  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, PublicKey key, Instant until)
      throws GeneralSecurityException, IOException {
    BigInteger serial = new BigInteger(128, new SecureRandom()).setBit(128);
    Date from = Date.from(Instant.now().minus(BACKDATING));
    return new JcaX509v3CertificateBuilder(issuer, serial, from, Date.from(until), subject, key)
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, KeyedChain signer)
      throws GeneralSecurityException, OperatorCreationException {
    return new JcaX509CertificateConverter()
        .getCertificate(
            draft.build(
                new JcaContentSignerBuilder(signer.signatureAlgorithm()).build(signer.key())));
  }

  private static X500Name named(String name) {
    return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }
}
