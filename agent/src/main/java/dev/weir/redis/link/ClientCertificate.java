package dev.weir.redis.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The chain in {@code cert-file} and the key in {@code key-file}. No message quotes either. */
final class ClientCertificate {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]*)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final int LONG_LENGTH = 0x80;
  private static final byte[] VERSION_0 = {2, 1, 0};

  final X509Certificate[] chain;
  final PrivateKey key;

  /** With no {@code keyFile}, the key is in the certificate's file. */
  ClientCertificate(Path certFile, @Nullable Path keyFile) throws SSLException {
    chain = chain(certFile);
    key = key(keyFile == null ? certFile : keyFile, chain[0].getPublicKey());
  }

  private static X509Certificate[] chain(Path file) throws SSLException {
    List<X509Certificate> chain = new ArrayList<>();
    Matcher block = CERTIFICATE.matcher(text("cert-file", file));
    try {
      while (block.find()) {
        byte[] der = Base64.getMimeDecoder().decode(block.group(1));
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(der)));
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new SSLException("cert-file " + file + " holds a damaged certificate", e);
    }
    if (chain.isEmpty()) {
      throw new SSLException("cert-file " + file + " holds no PEM block BEGIN CERTIFICATE");
    }
    return chain.toArray(new X509Certificate[0]);
  }

  private static PrivateKey key(Path file, PublicKey certified) throws SSLException {
    String text = text("key-file", file);
    Matcher block = KEY.matcher(text);
    if (!block.find()) {
      throw new SSLException(
          "key-file "
              + file
              + (text.contains("ENCRYPTED")
                  ? " is encrypted; write it without a passphrase, with openssl pkey"
                  : " holds no PEM block BEGIN PRIVATE KEY, RSA PRIVATE KEY or EC PRIVATE KEY"));
    }
    String mismatch =
        "key-file " + file + " does not hold the key of cert-file's first certificate";
    try {
      byte[] der = Base64.getMimeDecoder().decode(block.group(2));
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(block.group(1) == null ? der : asPkcs8(der, certified)));
      if (!arePair(key, certified)) {
        throw new SSLException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new SSLException(
          mismatch + ", or this JVM cannot read such a key (" + certified.getAlgorithm() + ")", e);
    }
  }

  private static String text(String setting, Path file) throws SSLException {
    try {
      return new String(Files.readAllBytes(file), ISO_8859_1);
    } catch (IOException e) {
      throw new SSLException("cannot read " + setting + " " + file + ": " + e, e);
    }
  }

  /** Checks an RSA or EC key by signing with it. Other kinds are left to the handshake. */
  private static boolean arePair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    boolean elliptic = key.getAlgorithm().equals("EC");
    if (!elliptic && !key.getAlgorithm().equals("RSA")) {
      return true;
    }
    Signature signature = Signature.getInstance(elliptic ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    return signature.verify(signed);
  }

  /**
   * Java reads only PKCS#8, which is a bare RSA or EC key after the name of its algorithm. That
   * name, with any curve, is the first element of the public key's encoding.
   */
  private static byte[] asPkcs8(byte[] bareKey, PublicKey certified) {
    byte[] encoded = certified.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & ~LONG_LENGTH & 0xff : 0);
    byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + (encoded[start + 1] & 0xff));
    return der(SEQUENCE, VERSION_0, algorithm, der(OCTET_STRING, bareKey));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(LONG_LENGTH + 2);
      out.write(length >> Byte.SIZE);
    } else if (length >= LONG_LENGTH) {
      out.write(LONG_LENGTH + 1);
    }
    out.write(length);
    Arrays.stream(parts).forEach(part -> out.write(part, 0, part.length));
    return out.toByteArray();
  }
}
