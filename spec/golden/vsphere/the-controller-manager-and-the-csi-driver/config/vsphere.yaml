global:
  port: 8443
  insecureFlag: true
vcenter:
  "vcenter.example.com":
    server: "vcenter.example.com"
    user: "k8s@vsphere.local"
    password: "no: #1"
    datacenters: ["dc1"]
