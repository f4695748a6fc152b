package io.ashlar.hbase;

import java.util.Optional;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.RegionScanner;

/** The coprocessor: a scan that carries a request gets partial aggregates in place of blocks. */
public final class CubeObserver implements RegionCoprocessor, RegionObserver {
    @Override
    public Optional<RegionObserver> getRegionObserver() {
        return Optional.of(this);
    }

    // An unchecked exception from a hook aborts the region server, so this one does not even look at the request.
    @Override
    public RegionScanner postScannerOpen(
            ObserverContext<RegionCoprocessorEnvironment> context, Scan scan, RegionScanner scanner) {
        byte[] request = scan.getAttribute(Reply.REQUEST);
        return request == null
                ? scanner
                : new AggregatingScanner(scanner, request, scan.getAttribute(Reply.MOST_BLOCKS));
    }
}
