package io.ringstore.server.tls;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.ringstore.server.config.ConfigException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** A PEM file's contents at one moment. Its faults are {@link ConfigException}s that name it. */
record Pem(Path path, ByteString bytes) {
  static Pem read(Path path) {
    try {
      return new Pem(path, ByteString.copyFrom(Files.readAllBytes(path)));
    } catch (NoSuchFileException e) {
      throw new ConfigException(path + ": no such file");
    } catch (AccessDeniedException e) {
      throw new ConfigException(path + ": permission denied");
    } catch (IOException e) {
      throw new ConfigException(path + ": " + e.getMessage());
    }
  }

  static String encode(String type, byte[] der) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter pem = new PemWriter(text)) {
      pem.writeObject(new PemObject(type, der));
    }
    return text.toString();
  }

  /** At least one, in the file's order. */
  List<X509Certificate> certificates() {
    List<X509Certificate> found = new ArrayList<>();
    try {
      for (X509CertificateHolder each : Iterables.filter(objects(), X509CertificateHolder.class)) {
        found.add(new JcaX509CertificateConverter().getCertificate(each));
      }
    } catch (GeneralSecurityException e) {
      throw fault("a certificate cannot be read: " + e.getMessage());
    }
    if (found.isEmpty()) {
      throw fault("it holds no PEM certificate");
    }
    return found;
  }

  PrivateKey key() {
    for (Object each : objects()) {
      if (each instanceof PEMEncryptedKeyPair || each instanceof PKCS8EncryptedPrivateKeyInfo) {
        throw fault("the key is encrypted; make a plain copy with: openssl pkey -in KEY -out COPY");
      } else if (each instanceof PEMKeyPair traditional) {
        return convert(traditional.getPrivateKeyInfo());
      } else if (each instanceof PrivateKeyInfo pkcs8) {
        return convert(pkcs8);
      }
    }
    throw fault("it holds no PEM private key");
  }

  ConfigException fault(String problem) {
    return new ConfigException(path + ": " + problem);
  }

  private PrivateKey convert(PrivateKeyInfo key) {
    try {
      return new JcaPEMKeyConverter().getPrivateKey(key);
    } catch (IOException e) {
      throw fault("the key cannot be used: " + e.getMessage());
    }
  }

  private List<Object> objects() {
    List<Object> objects = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(bytes.toStringUtf8()))) {
      for (Object each; (each = parser.readObject()) != null; ) {
        objects.add(each);
      }
    } catch (IOException | RuntimeException e) {
      // The parser's own words could quote a line of a key.
      throw fault("it is not PEM, or is damaged or cut short");
    }
    return objects;
  }
}
