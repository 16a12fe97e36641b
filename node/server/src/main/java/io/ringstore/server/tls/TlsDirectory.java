package io.ringstore.server.tls;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.server.config.TlsConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster's own authority, and what it has issued. Nothing in it is ever overwritten. Faults of
 * the input are {@link ConfigException}s.
 *
 * <pre>
 * ca.pem  ca.key  admin.token  admin.sha256
 * NODE/   node.pem  node.key  ca.pem  admin.sha256     all that one host needs
 * </pre>
 */
public record TlsDirectory(Path dir) {
  public static final Duration DEFAULT_LIFE = Duration.ofDays(730);

  private static final String CA = "ca.pem";
  private static final String HASH = "admin.sha256";
  private static final String CERT = "node.pem";
  private static final String KEY = "node.key";

  /** Every certificate has these, so that commands also work on a node's own host. */
  private static final List<String> COMMON_NAMES =
      List.of("localhost", "127.0.0.1", TlsConfig.DEFAULT_PEER_NAME);

  /** The settings of a node whose own directory is, or was copied to, {@code nodeDir}. */
  public static Map<String, String> settings(Path nodeDir) {
    List<String> files = List.of(CERT, KEY, CA, HASH);
    Map<String, String> settings = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      settings.put(TlsConfig.FILE_KEYS.get(i), nodeDir.resolve(files.get(i)).toString());
    }
    return settings;
  }

  public Path ca() {
    return dir.resolve(CA);
  }

  public Path caKey() {
    return dir.resolve("ca.key");
  }

  public Path adminToken() {
    return dir.resolve("admin.token");
  }

  public Path of(String node) {
    return dir.resolve(node);
  }

  /** Makes the authority and the first admin token. */
  public void create() throws IOException {
    Secrets.requireAbsent(List.of(ca(), caKey(), adminToken(), dir.resolve(HASH)));
    Secrets.createDirectories(dir);
    write(Issuer.authority(), ca(), caKey());
    Secrets.writeToken(adminToken(), dir.resolve(HASH));
  }

  /** Makes a node's directory, and says when its certificate runs out. */
  @CanIgnoreReturnValue
  public Instant add(String node, List<String> hosts, Duration life) throws IOException {
    Secrets.requireAbsent(List.of(of(node)));
    return store(node, issue(node, hosts, life));
  }

  /**
   * As {@link #add}, with a new key, for a node that has a directory. The old one is kept under
   * another name. With no hosts, those of the old certificate stay.
   */
  @CanIgnoreReturnValue
  public Instant renew(String node, List<String> hosts, Duration life) throws IOException {
    List<String> before = hostsOf(Pem.read(of(node).resolve(CERT)));
    KeyedChain renewed = issue(node, hosts.isEmpty() ? before : hosts, life);
    Files.move(of(node), of(node + ".until-" + System.currentTimeMillis()));
    return store(node, renewed);
  }

  private KeyedChain issue(String node, List<String> hosts, Duration life) throws IOException {
    Set<String> names = Sets.newLinkedHashSet(Iterables.concat(hosts, COMMON_NAMES));
    return Issuer.node(KeyedChain.of(Pem.read(ca()), Pem.read(caKey())), node, names, life);
  }

  private Instant store(String node, KeyedChain issued) throws IOException {
    Path own = of(node);
    Secrets.createDirectories(own);
    write(issued, own.resolve(CERT), own.resolve(KEY));
    for (String shared : List.of(CA, HASH)) {
      if (Files.exists(dir.resolve(shared))) {
        Secrets.write(own.resolve(shared), Files.readString(dir.resolve(shared)));
      }
    }
    return issued.expiry();
  }

  private static List<String> hostsOf(Pem cert) {
    try {
      Collection<List<?>> names = cert.certificates().get(0).getSubjectAlternativeNames();
      return names == null
          ? List.of()
          : names.stream().map(name -> name.get(1).toString()).toList();
    } catch (CertificateException e) {
      throw cert.fault("its names cannot be read");
    }
  }

  private static void write(KeyedChain pair, Path cert, Path key) throws IOException {
    Secrets.write(key, Pem.encode("PRIVATE KEY", pair.key().getEncoded()));
    try {
      Secrets.write(cert, Pem.encode("CERTIFICATE", pair.chain().get(0).getEncoded()));
    } catch (CertificateException e) {
      throw new IOException(e);
    }
  }
}
