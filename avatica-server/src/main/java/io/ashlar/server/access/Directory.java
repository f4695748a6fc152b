package io.ashlar.server.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import com.unboundid.util.ssl.JVMDefaultTrustManager;
import com.unboundid.util.ssl.PEMFileTrustManager;
import com.unboundid.util.ssl.SSLUtil;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.Refusals;
import io.ashlar.server.ServerOptions;
import io.ashlar.server.ServerSettings;
import java.io.File;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;

/** Users and their groups in LDAP. Passwords travel in TLS, unless the directory is on this machine. */
final class Directory {
    /** How long a change in the directory may take to show. */
    static final Duration MEMORY = Duration.ofMinutes(1);

    private static final int TIMEOUT_MILLIS = 10_000;

    private record Entry(String dn, Identity identity) {}

    private final ServerSettings.Ldap settings;
    private final String bindPassword;
    private final LDAPURL url;
    private final SSLSocketFactory tls;
    private final LoadingCache<String, Optional<Entry>> entries =
            Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(MEMORY).build(this::search);

    Directory(ServerSettings.Ldap settings, ServerOptions options) {
        this.settings = settings;
        this.bindPassword =
                settings.bindPasswordVariable() == null ? "" : options.variable(settings.bindPasswordVariable());
        try {
            url = new LDAPURL(settings.url());
            tls = new SSLUtil(
                            settings.trustStore() == null
                                    ? JVMDefaultTrustManager.getInstance()
                                    : new PEMFileTrustManager(new File(settings.trustStore())))
                    .createSSLSocketFactory();
        } catch (LDAPException | GeneralSecurityException e) {
            throw Refusals.bad("The LDAP settings are wrong: " + e.getMessage());
        }
    }

    Optional<Identity> find(String name) {
        return entries.get(name).map(Entry::identity);
    }

    boolean accepts(String name, String password) {
        entries.invalidate(name);
        Optional<Entry> entry = entries.get(name);
        // With an empty password a bind is anonymous, and succeeds.
        if (entry.isEmpty() || password.isEmpty()) {
            return false;
        }
        try (LDAPConnection connection = connect()) {
            connection.bind(entry.get().dn(), password);
            return true;
        } catch (LDAPException e) {
            if (e.getResultCode().equals(ResultCode.INVALID_CREDENTIALS)) {
                return false;
            }
            throw unreachable(e);
        }
    }

    private Optional<Entry> search(String name) {
        try (LDAPConnection connection = connect()) {
            if (settings.bindDn() != null) {
                connection.bind(settings.bindDn(), bindPassword);
            }
            String userFilter = Objects.requireNonNullElse(settings.userFilter(), "(uid={0})");
            List<SearchResultEntry> users = connection
                    .search(settings.base(), SearchScope.SUB, filter(userFilter, name), "*")
                    .getSearchEntries();
            // Directories match loosely. Another spelling must not slip past the rules that are granted to the name.
            if (users.size() != 1
                    || users.get(0).getAttributes().stream()
                            .filter(attribute -> Accounts.canonical(userFilter)
                                    .contains("(" + Accounts.canonical(attribute.getBaseName()) + "={0}"))
                            .flatMap(attribute -> Stream.of(attribute.getValues()))
                            .noneMatch(value -> Accounts.canonical(Splitter.on('@')
                                                    .split(value)
                                                    .iterator()
                                                    .next())
                                            .equals(name)
                                    || Accounts.canonical(value).equals(name))) {
                return Optional.empty();
            }
            String dn = users.get(0).getDN();
            Filter membership =
                    filter(Objects.requireNonNullElse(settings.groupFilter(), "(|(member={0})(uniqueMember={0}))"), dn);
            Set<String> groups = connection
                    .search(
                            Objects.requireNonNullElse(settings.groupBase(), settings.base()),
                            SearchScope.SUB,
                            membership,
                            "cn")
                    .getSearchEntries()
                    .stream()
                    .flatMap(group -> Stream.ofNullable(group.getAttributeValue("cn")))
                    .map(Accounts::canonical)
                    .collect(Collectors.toSet());
            boolean admin = settings.adminGroup() != null && groups.contains(Accounts.canonical(settings.adminGroup()));
            return Optional.of(new Entry(dn, new Identity(name, admin, groups)));
        } catch (LDAPException e) {
            throw unreachable(e);
        }
    }

    private LDAPConnection connect() throws LDAPException {
        LDAPConnectionOptions options = new LDAPConnectionOptions();
        options.setConnectTimeoutMillis(TIMEOUT_MILLIS);
        options.setResponseTimeoutMillis(TIMEOUT_MILLIS);
        options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(true));
        String host = url.getHost();
        if (url.getScheme().equals("ldaps")) {
            return new LDAPConnection(tls, options, host, url.getPort());
        }
        LDAPConnection connection = new LDAPConnection(options, host, url.getPort());
        if (host.equals("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())) {
            return connection;
        }
        try {
            ResultCode result = connection
                    .processExtendedOperation(new StartTLSExtendedRequest(tls))
                    .getResultCode();
            if (!result.equals(ResultCode.SUCCESS)) {
                throw new LDAPException(result, "StartTLS was refused");
            }
            return connection;
        } catch (LDAPException e) {
            connection.close();
            throw e;
        }
    }

    private static Filter filter(String template, String value) throws LDAPException {
        return Filter.create(template.replace("{0}", Filter.encodeValue(value)));
    }

    private static AshlarException unreachable(LDAPException e) {
        return new AshlarException(
                AshlarException.Code.UNREACHABLE,
                "The LDAP directory cannot be used: " + e.getResultCode().getName() + ".",
                e);
    }
}
