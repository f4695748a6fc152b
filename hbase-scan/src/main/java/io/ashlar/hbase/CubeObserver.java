package io.ashlar.hbase;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;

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

    /** One block is asked for with a Get, which costs both sides much less than opening a scanner. */
    @Override
    public void preGetOp(ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
            throws IOException {
        byte[] request = get.getAttribute(Reply.REQUEST);
        if (request == null) {
            return;
        }
        Region region = context.getEnvironment().getRegion();
        region.startRegionOperation();
        try (RegionScanner scanner =
                new AggregatingScanner(region.getScanner(new Scan(get)), request, Bytes.toBytes(1))) {
            scanner.nextRaw(result);
            context.bypass();
        } catch (RuntimeException e) {
            throw new DoNotRetryIOException(e);
        } finally {
            region.closeRegionOperation();
        }
    }
}
