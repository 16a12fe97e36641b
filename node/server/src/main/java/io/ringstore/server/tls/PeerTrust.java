package io.ringstore.server.tls;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Which certificates a node takes. One that it dials must have the peer name, whatever its address.
 * A caller's need only come from an authority: that opens nothing, and each peer call checks the
 * name.
 */
final class PeerTrust extends X509ExtendedTrustManager {
  /** What the JDK passes for TLS 1.3, which names none. */
  static final String ANY_KEY_EXCHANGE = "UNKNOWN";

  private static final Integer DNS_NAME = 2;

  private final X509TrustManager authorities;
  private final String peerName;

  PeerTrust(List<X509Certificate> roots, String peerName)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (X509Certificate root : roots) {
      store.setCertificateEntry("ca" + store.size(), root);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    this.authorities = (X509TrustManager) factory.getTrustManagers()[0];
    this.peerName = peerName;
  }

  /** The name must be there in full: a company's wildcard certificate is not a node's. */
  static boolean hasName(X509Certificate certificate, String name)
      throws CertificateParsingException {
    Collection<List<?>> names = certificate.getSubjectAlternativeNames();
    return names != null
        && names.stream()
            .anyMatch(
                each ->
                    each.get(0).equals(DNS_NAME)
                        && Ascii.equalsIgnoreCase(name, (String) each.get(1)));
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    authorities.checkServerTrusted(chain, type);
    if (!hasName(chain[0], peerName)) {
      throw new CertificateException(
          "it lacks the DNS name "
              + peerName
              + ", which marks a node's certificate; see tls_peer_name");
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    authorities.checkClientTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, type);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return authorities.getAcceptedIssuers();
  }
}
