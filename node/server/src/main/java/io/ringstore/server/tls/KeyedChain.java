package io.ringstore.server.tls;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Certificates that are all valid now, and the private key of the first. */
record KeyedChain(List<X509Certificate> chain, PrivateKey key) {
  /** Throws {@link ConfigException} unless the files make one. */
  static KeyedChain of(Pem cert, Pem key) {
    KeyedChain pair = new KeyedChain(cert.certificates(), key.key());
    if (!Set.of("RSA", "EC").contains(pair.key.getAlgorithm())) {
      throw key.fault("the key is " + pair.key.getAlgorithm() + "; use RSA or EC");
    }
    if (!pair.matches()) {
      throw key.fault("this is not the key of the first certificate in " + cert.path());
    }
    Instant now = Instant.now();
    for (X509Certificate each : pair.chain) {
      Instant from = each.getNotBefore().toInstant();
      Instant until = each.getNotAfter().toInstant();
      if (now.isAfter(until) || now.isBefore(from)) {
        throw cert.fault(
            "the certificate of "
                + each.getSubjectX500Principal()
                + (now.isAfter(until)
                    ? " expired at " + until + "; renew it"
                    : " is not valid before " + from + "; check this host's clock"));
      }
    }
    return pair;
  }

  X509Certificate[] array() {
    return chain.toArray(X509Certificate[]::new);
  }

  Instant expiry() {
    return chain.stream()
        .map(each -> each.getNotAfter().toInstant())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  String signatureAlgorithm() {
    return key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA";
  }

  private boolean matches() {
    try {
      Signature signature = Signature.getInstance(signatureAlgorithm());
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(chain.get(0).getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return chain.get(0).getSubjectX500Principal().toString();
  }
}
