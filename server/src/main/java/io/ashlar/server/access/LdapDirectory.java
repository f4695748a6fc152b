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
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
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
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Users and their groups in LDAP. Passwords travel in TLS, unless the directory is on this machine. */
final class LdapDirectory {
    /** How long a change in the directory may take to show. */
    static final Duration MEMORY = Duration.ofSeconds(10);

    private static final int TIMEOUT_MILLIS = 10_000;

    private static final String GROUP_FILTER = "(|(member={0})(uniqueMember={0})(memberUid={1}))";

    /** 389 DS answers an inactive account with the second, too many tries with the third, and no password with the last. */
    private static final Set<ResultCode> REFUSALS = Set.of(
            ResultCode.INVALID_CREDENTIALS,
            ResultCode.UNWILLING_TO_PERFORM,
            ResultCode.CONSTRAINT_VIOLATION,
            ResultCode.INAPPROPRIATE_AUTHENTICATION);

    /** A user who is not disabled. */
    private record Entry(String dn, @Nullable String id, Identity identity) {}

    /** Receives the outcome of each search for a user. */
    @FunctionalInterface
    interface Observer {
        void found(String name, boolean active, @Nullable String id);
    }

    private final ServerSettings.Ldap settings;
    private final Observer observer;
    private final String bindPassword;
    private final LDAPURL url;
    private final SSLSocketFactory tls;
    private final LoadingCache<String, Optional<Entry>> entries =
            Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(MEMORY).build(this::load);

    LdapDirectory(ServerSettings.Ldap settings, ServerOptions options, Observer observer) {
        this.settings = settings;
        this.observer = observer;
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
            throw RequestErrors.bad("The LDAP settings are wrong: " + e.getMessage());
        }
    }

    Optional<Identity> find(String name) {
        return entries.get(name).map(Entry::identity);
    }

    /** Whether the latest search, if there was one, found the user. */
    boolean remembers(String name) {
        return entries.asMap().getOrDefault(name, Optional.empty()).isPresent();
    }

    boolean isAdminGroup(String group) {
        return settings.adminGroup() != null
                && AccessNames.canonical(settings.adminGroup()).equals(group);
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
            if (REFUSALS.contains(e.getResultCode())) {
                return false;
            }
            throw unreachable(e);
        }
    }

    private Optional<Entry> load(String name) {
        Optional<Entry> entry = search(name);
        observer.found(name, entry.isPresent(), entry.map(Entry::id).orElse(null));
        return entry;
    }

    private Optional<Entry> search(String name) {
        try (LDAPConnection connection = connect()) {
            if (settings.bindDn() != null) {
                connection.bind(settings.bindDn(), bindPassword);
            }
            String userFilter = Objects.requireNonNullElse(settings.userFilter(), "(uid={0})");
            List<SearchResultEntry> users = connection
                    .search(settings.base(), SearchScope.SUB, filter(userFilter, name, name), LdapAccount.attributes())
                    .getSearchEntries();
            // Directories match loosely. Another spelling must not slip past the rules that are granted to the name.
            if (users.size() != 1
                    || LdapAccount.isDisabled(users.get(0))
                    || users.get(0).getAttributes().stream()
                            .filter(attribute -> AccessNames.canonical(userFilter)
                                    .contains("(" + AccessNames.canonical(attribute.getBaseName()) + "={0}"))
                            .flatMap(attribute -> Stream.of(attribute.getValues()))
                            .noneMatch(value -> AccessNames.canonical(Splitter.on('@')
                                                    .split(value)
                                                    .iterator()
                                                    .next())
                                            .equals(name)
                                    || AccessNames.canonical(value).equals(name))) {
                return Optional.empty();
            }
            String dn = users.get(0).getDN();
            // memberUid matches in exact letter case, so the name is spelt as the directory spells it.
            String uid = Objects.requireNonNullElse(users.get(0).getAttributeValue("uid"), name);
            Filter membership = filter(Objects.requireNonNullElse(settings.groupFilter(), GROUP_FILTER), dn, uid);
            Set<String> groups = connection
                    .search(
                            Objects.requireNonNullElse(settings.groupBase(), settings.base()),
                            SearchScope.SUB,
                            membership,
                            "cn")
                    .getSearchEntries()
                    .stream()
                    .flatMap(group ->
                            Stream.ofNullable(group.getAttributeValues("cn")).flatMap(Stream::of))
                    .map(AccessNames::canonical)
                    .collect(Collectors.toSet());
            boolean admin = groups.stream().anyMatch(this::isAdminGroup);
            return Optional.of(new Entry(dn, LdapAccount.id(users.get(0)), new Identity(name, admin, groups)));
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

    private static Filter filter(String template, String first, String second) throws LDAPException {
        return Filter.create(StringUtils.replaceEach(template, new String[] {"{0}", "{1}"}, new String[] {
            Filter.encodeValue(first), Filter.encodeValue(second)
        }));
    }

    private static AshlarException unreachable(LDAPException e) {
        return new AshlarException(
                AshlarException.Code.UNREACHABLE,
                "The LDAP directory cannot be used: " + e.getResultCode().getName() + ".",
                e);
    }
}
