package plane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

// Files in the plane's folder, which only its user can read.
const (
	certFile  = "tls.crt"
	keyFile   = "tls.key"
	tokenFile = "tokens.csv"
)

// self is the name under which docproof calls the API server.
const self = "docproof"

// credentials keep other users of the machine out. One self-signed certificate is every program's
// identity and the only authority that any of them trusts.
type credentials struct {
	certificate []byte
	identity    tls.Certificate
	// tokens maps callers to their bearer tokens.
	tokens map[string]string
}

func newCredentials(dir string) (*credentials, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: self},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(0, 0, 7),
		KeyUsage:    x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		DNSNames:    []string{aggregatedServer + "." + ownNamespace + ".svc"},
		IsCA:        true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return nil, err
	}
	c := &credentials{certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), tokens: map[string]string{}}
	if c.identity, err = tls.X509KeyPair(c.certificate, keyPEM); err != nil {
		return nil, err
	}
	var tokens strings.Builder
	for _, caller := range append([]string{self}, programs...) {
		c.tokens[caller] = rand.Text()
		fmt.Fprintf(&tokens, "%s,%s,%[2]s,system:masters\n", c.tokens[caller], caller)
	}
	return c, errors.Join(
		os.WriteFile(filepath.Join(dir, certFile), c.certificate, 0o600),
		os.WriteFile(filepath.Join(dir, keyFile), keyPEM, 0o600),
		os.WriteFile(filepath.Join(dir, tokenFile), []byte(tokens.String()), 0o600),
	)
}

func (c *credentials) trust() *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(c.identity.Leaf)
	return &tls.Config{RootCAs: roots}
}

func (c *credentials) callers() map[string]string {
	callers := map[string]string{}
	for caller, token := range c.tokens {
		callers[token] = caller
	}
	return callers
}

// kubeconfig writes the file that leads a program to a server, and returns its path.
func (c *credentials) kubeconfig(dir, program, address string) (string, error) {
	path := filepath.Join(dir, program+".kubeconfig")
	return path, clientcmd.WriteToFile(clientapi.Config{
		Clusters:       map[string]*clientapi.Cluster{self: {Server: "https://" + address, CertificateAuthorityData: c.certificate}},
		AuthInfos:      map[string]*clientapi.AuthInfo{self: {Token: c.tokens[program]}},
		Contexts:       map[string]*clientapi.Context{self: {Cluster: self, AuthInfo: self}},
		CurrentContext: self,
	}, path)
}
