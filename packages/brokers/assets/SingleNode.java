import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetSocketAddress;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.namesrv.NamesrvStartup;
import org.apache.rocketmq.proxy.ProxyMode;
import org.apache.rocketmq.proxy.ProxyStartup;
import org.apache.rocketmq.proxy.config.ConfigurationManager;
import org.apache.rocketmq.proxy.config.ProxyConfig;
import org.apache.rocketmq.proxy.grpc.ProxyAndTlsProtocolNegotiator;
import org.apache.rocketmq.proxy.grpc.interceptor.ContextInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.GlobalExceptionInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.HeaderInterceptor;
import org.apache.rocketmq.proxy.grpc.v2.GrpcMessagingApplication;
import org.apache.rocketmq.proxy.processor.DefaultMessagingProcessor;
import org.apache.rocketmq.store.ha.DefaultHAService;

/**
 * A name server, a broker and a gRPC proxy in one JVM. The stock proxy can only listen on every interface;
 * this one listens on the address given as the argument. Written for Java 8, which the official image has.
 */
public class SingleNode {
  /** The stock replication service listens on every interface too, and one broker has no use for it. */
  public static class NoReplication extends DefaultHAService {
    @Override
    public void start() {}
  }

  public static void main(String[] args) {
    try {
      NamesrvController nameServer = NamesrvStartup.main0(new String[] {"-c", "namesrv.conf"});
      BrokerController broker = BrokerStartup.start(BrokerStartup.createBrokerController(new String[] {"-c", "broker.conf"}));
      // The proxy cannot start until the broker has registered, which it would do only after ten seconds.
      String cluster = broker.getBrokerConfig().getBrokerClusterName();
      while (nameServer.getRouteInfoManager().pickupTopicRouteData(cluster) == null) {
        broker.registerBrokerAll(true, false, true);
        Thread.sleep(100);
      }
      startProxy(broker, args[0]);
      System.out.println("proxy ready");
    } catch (Throwable failure) {
      // The parts that did start would keep the JVM alive.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void startProxy(BrokerController broker, String address) throws Exception {
    System.setProperty("com.rocketmq.proxy.configPath", "proxy.json");
    ConfigurationManager.initEnv();
    ConfigurationManager.initConfig();
    ProxyConfig config = ConfigurationManager.getProxyConfig();
    ProxyStartup.initThreadPoolMonitor();

    DefaultMessagingProcessor processor = ProxyMode.valueOf(config.getProxyMode().toUpperCase()) == ProxyMode.LOCAL
        ? DefaultMessagingProcessor.createForLocalMode(broker)
        : DefaultMessagingProcessor.createForClusterMode();
    processor.start();
    GrpcMessagingApplication service = GrpcMessagingApplication.create(processor);
    service.start();

    NettyServerBuilder.forAddress(new InetSocketAddress(address, config.getGrpcServerPort()))
        .protocolNegotiator(new ProxyAndTlsProtocolNegotiator())
        .maxInboundMessageSize(config.getGrpcMaxInboundMessageSize())
        .addService(service)
        .intercept(new GlobalExceptionInterceptor())
        .intercept(new ContextInterceptor())
        .intercept(new HeaderInterceptor())
        .build()
        .start();
  }
}
