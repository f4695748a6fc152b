package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.Holder;
import io.ashlar.storage.metadata.Project;
import io.ashlar.tck.ServerProcess;
import io.ashlar.tck.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Two servers, in two processes, on one HBase store. */
class SharedStoreIT {
    /** What a server promises. A slow machine only gives it longer. */
    private static final long A_SECOND = 1000;

    private static String total(Connection connection) {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT SUM(qty) FROM orders")) {
            rows.next();
            return rows.getString(1);
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }

    @Test
    void aServerSeesAnothersCommitsUsersAndRulesWithinASecond() throws Exception {
        Path folder = Stores.folder();
        Path orders = Files.writeString(folder.resolve("orders.csv"), "shop,qty\na,1\nb,2\n");
        Path model = Files.writeString(folder.resolve("sales.json"), """
                {"name": "sales", "tables": [{"name": "orders", "source": "orders.csv"}], "fact": "orders"}""");
        String store = Stores.create(Stores.Kind.HBASE);
        CubeManager manager = Stores.manager(store);
        manager.build(model, BuildOptions.CHANGES);
        try (InnerServer one = new InnerServer(store, null);
                ServerProcess other = ServerProcess.start(
                        store, Stores.folder(), "never used", List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"))) {
            AccessRegistry accounts = one.context().accounts();
            one.user("ann", Grant.of(Role.QUERY));
            Thread.sleep(A_SECOND);
            try (Connection ann =
                    DriverManager.getConnection("jdbc:ashlar:" + other.uri(), "ann", SharedServer.PASSWORD)) {
                assertThat(total(ann)).isEqualTo("3");

                Files.writeString(orders, "shop,qty\na,10\nb,20\n");
                manager.build(model, BuildOptions.CHANGES);
                Thread.sleep(A_SECOND);
                assertThat(total(ann)).isEqualTo("30");

                accounts.grants()
                        .put(
                                Project.DEFAULT,
                                Holder.USER,
                                "ann",
                                new Grant(Role.QUERY, List.of(), Map.of(), Map.of("orders", "shop = 'a'")));
                Thread.sleep(A_SECOND);
                assertThat(total(ann)).isEqualTo("10");

                accounts.users().delete("ann");
                Thread.sleep(A_SECOND);
                assertThat(total(ann)).isEqualTo("28000");
            }
        }
    }
}
