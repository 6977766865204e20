global:
  port: 443
  insecureFlag: false
  caFile: /var/vcap/jobs/cloud-provider/config/vsphere-ca.crt
  secretName: "login"
  secretNamespace: "kube-system"
vcenter:
  "vcenter.example.com":
    server: "vcenter.example.com"
    thumbprint: "AA:BB:CC:DD:EE:FF:00:11:22:33:44:55:66:77:88:99:AA:BB:CC:DD"
    datacenters: ["dc1"]
