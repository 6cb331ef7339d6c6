import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.client.exception.MQBrokerException;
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
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.apache.rocketmq.store.ha.DefaultHAService;

/**
 * Runs the parts that the arguments name (namesrv, broker, proxy) in one JVM. The stock proxy can only listen on every
 * interface; this one listens on the address in the first argument. Written for Java 8, which the official image has.
 */
public class RocketMQ {
  /** The stock replication service listens on every interface too, and brokers without replicas have no use for it. */
  public static class NoReplication extends DefaultHAService {
    @Override
    public void start() {}
  }

  public static void main(String[] args) {
    List<String> parts = Arrays.asList(args);
    try {
      NamesrvController nameServer = null;
      if (parts.contains("namesrv")) {
        nameServer = NamesrvStartup.main0(new String[] {"-c", "namesrv.conf"});
        System.out.println("name server ready");
      }
      BrokerController broker = parts.contains("broker") ? startBroker() : null;
      if (parts.contains("proxy")) startProxy(nameServer, broker, args[0]);
      System.out.println("all parts ready");
    } catch (Throwable failure) {
      // The parts that did start would keep the JVM alive.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static BrokerController startBroker() throws Exception {
    BrokerController broker = BrokerStartup.start(BrokerStartup.createBrokerController(new String[] {"-c", "broker.conf"}));
    // Left to itself, it might register only after ten seconds.
    while (!isRegistered(broker)) {
      broker.registerBrokerAll(true, false, true);
      Thread.sleep(100);
    }
    return broker;
  }

  private static boolean isRegistered(BrokerController broker) throws Exception {
    try {
      String name = broker.getBrokerConfig().getBrokerName();
      return broker.getBrokerOuterAPI().getBrokerClusterInfo().getBrokerAddrTable().containsKey(name);
    } catch (RemotingException | MQBrokerException unanswered) {
      // The name server fails this request if another broker joins or leaves while it writes the answer.
      return false;
    }
  }

  private static void startProxy(NamesrvController nameServer, BrokerController broker, String address) throws Exception {
    System.setProperty("com.rocketmq.proxy.configPath", "proxy.json");
    ConfigurationManager.initEnv();
    ConfigurationManager.initConfig();
    ProxyConfig config = ConfigurationManager.getProxyConfig();
    // The proxy cannot start until a broker has registered.
    while (nameServer.getRouteInfoManager().pickupTopicRouteData(config.getRocketMQClusterName()) == null) Thread.sleep(100);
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
