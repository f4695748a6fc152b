package io.ashlar.tck.cluster;

import io.ashlar.tck.Answer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.security.UserGroupInformation;

/** Counts a table's rows, outlives its Kerberos ticket, and counts them again over a new connection. */
public final class LongLivedReader {
    private LongLivedReader() {}

    public static void main(String[] args) throws Exception {
        count(args[0], "first");
        Instant expiry = ticketEnd();
        while (Instant.now().isBefore(expiry.plusSeconds(1)) || !ticketEnd().isAfter(expiry)) {
            Thread.sleep(200);
        }
        System.out.println("renewed unasked");
        count(args[0], "second");
        System.exit(0);
    }

    private static Instant ticketEnd() throws IOException, InterruptedException {
        while (true) {
            Optional<Instant> end = UserGroupInformation.getLoginUser()
                    .doAs((java.security.PrivilegedAction<Optional<Instant>>) LongLivedReader::ticketEndOfCaller);
            if (end.isPresent()) {
                return end.get();
            }
            Thread.sleep(50);
        }
    }

    @SuppressWarnings("removal")
    private static Optional<Instant> ticketEndOfCaller() {
        return javax.security.auth.Subject.getSubject(java.security.AccessController.getContext())
                .getPrivateCredentials(KerberosTicket.class)
                .stream()
                .filter(ticket ->
                        !ticket.isDestroyed() && ticket.getServer().getName().startsWith("krbtgt/"))
                .map(ticket -> ticket.getEndTime().toInstant())
                .max(Comparator.naturalOrder());
    }

    private static void count(String store, String label) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:ashlar:" + store)) {
            System.out.println(label + ": "
                    + Answer.of(connection, "SELECT COUNT(*) FROM sales WHERE qty >= 0")
                            .rows());
        }
    }
}
