"""Short documents, and the verdict on the last relation of each."""

import pytest

from derivations.reader import check_pieces
from derivations.reader.source import read_phrase, read_text

MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. "
REALS = r"Let $a, b \in \mathbb{R}$. "


def findings(text, *assume):
    return list(check_pieces(read_text(text, "notes.tex"), [read_phrase(p) for p in assume]))


HOLDS = [
    r"Let $a, b \in \mathbb{R}$. $$ a^2 - b^2 = (a + b) \ \ \ (a - b) $$",
    r"Let $A \in \mathbb{R}^{n \times n}$. $$ A^0 + A^1 + A^2 = I + A + A A $$",
    r"Let $A \in \mathbb{R}^{n \times n}$. $$ \det |A^T| = |\det A| $$",
    r"$$ softmax(z + b)_k = \frac{e^{z_k + b}}{\sum_j e^{z_j + b}} $$",
    r"$$ x^2 + 2 b x + c = (x + b)^2 - \underbrace{b^2 + c}_{\text{constant}} $$",
    r"$$ x^2 + 2 b x - c = (x + b)^2 - \underbrace{b^2 + c}_{\text{constant}} $$",
    r"We solve $$ (r - 4)(r + 1) = 0 $$ which gives $$ r_1 = 4, \quad r_2 = -1 $$",
    r"$$ E[\theta \mid y] = \int \theta \, \pi(\theta \mid y) \, d\theta $$",
    r"$$ \pi(\theta \mid y) \int f(y \mid \theta) \pi(\theta) d\theta = f(y \mid \theta) "
    r"\pi(\theta) $$",
    r"Let $y = x^3$. $$ y''(x) = 6x $$",
    r"\begin{align} 2(a + b c) &= 2 \left[ a \right. \nonumber \\ & \left. + b c \right] "
    r"\end{align}",
    r"\begin{align} 2 a b c &= 2 \left[ a \right. \\ & \left. b c \right] \end{align}",
    r"\makeatletter\newcommand{\T}{\m@th\intercal}\makeatother $$ (u^\T v)^\T = v^\T u $$",
    r"$$ \mathcal N(x | \mu, 1) \propto_\mu \exp(x \mu - \mu^2/2) $$",
    r"\begin{align} z :&= 2 u \\ z + u &= 3 u \end{align}",
    r"$$ (\mathbf{Xw}^*)^T = (\mathbf{w}^*)^T \mathbf{X}^T $$",
    r"$$ (\mathbf{uv}^T)^T = \mathbf{vu}^T $$",
    r"$$ (A_{m \times n} x_{n \times 1})^T = x^T A^T $$",
    r"$$ \begin{bmatrix} a & b \end{bmatrix}_{1 \times 2} \begin{bmatrix} b \\ a "
    r"\end{bmatrix}_{2 \times 1} = 2ab $$",
    r"Let $z \in R^n$. $$ a - \max_k z_k - b = a - b - \max_k z_k $$",
    r"$$ \nabla_x (x - \mu)^T \Sigma^{-1} (x - \mu) = 2 \Sigma^{-1} (x - \mu) $$",
    r"Let $J(w) = w^2$. $$ \frac{\partial}{\partial w} [2 J(w, x)] = 2 \frac{\partial J(w, "
    r"x)}{\partial w} $$",
    r"$$ \frac{\partial |A|}{\partial A} = |A| A^{-T} $$",
    r"$$ \nabla_\theta \log p(x|\theta) f(x) = \frac{\nabla_\theta p(x|\theta)}{p(x|\theta)} "
    r"f(x) $$",
    r"$$ \frac{d}{dx} f(x) g(x) + f(x) \frac{d}{dx} g(x) = \frac{d}{dx} [f(x) g(x)] $$",
    r"$$ \frac{d}{dx} x \cdot e^x + x \frac{d}{dx} e^x = (1 + x) e^x $$",
    r"$$ \frac{d}{dx} \sin x \cos x + \sin x \frac{d}{dx} \cos x = \cos 2x $$",
    r"$$ \nabla_\theta \log \pi_\theta(a|s) = \frac{\nabla_\theta "
    r"\pi_\theta(a|s)}{\pi_\theta(a|s)} $$",
    r"$$ \pi_\theta(a) \nabla_\theta \log \pi_\theta(a) = \nabla_\theta \pi_\theta(a) $$",
    r"$$ \nabla_\theta \sum_a q(a) \pi_\theta(a) = \sum_a q(a) \nabla_\theta \pi_\theta(a) $$",
    r"$$ \frac{\partial}{\partial \theta} (y - f_\theta(x))^2 = -2 (y - f_\theta(x)) "
    r"\frac{\partial f_\theta(x)}{\partial \theta} $$",
    r"$$ \frac{\partial}{\partial \theta} [\theta f_\theta(x)] = f_\theta(x) + \theta "
    r"\frac{\partial f_\theta(x)}{\partial \theta} $$",
    r"$$ \nabla_\theta p(x) = p(x) \nabla_\theta \log p(x) $$",
    r"$$ \log p(x \lvert \theta) + \log p(\theta) = \log p(x, \theta) $$",
    r"$$ \left\lvert 2x \right| = 2 |x| $$",
    r"$$ p(z | x) = \frac{p(x, z)}{\int_z p(x, z)} $$",
    r"$$ (\sum_i a_i)^2 = \sum_i a_i^2 + 2 \sum_{i<j} a_i a_j $$",
    r"$$ (\sum_i a_i)^2 = \sum_i a_i^2 + \sum_{i \neq j} a_i a_j $$",
    r"Let $a,b>0$. $$ \frac{Beta(a + 1, b)}{Beta(a, b)} = \frac{a}{a + b} $$",
    r"$$ Var(3 \theta) = 9 (E(\theta^2) - E(\theta)^2) $$",
    r"$$ \log \mathcal N(x | \mu, 1) \propto -\frac12 (x - \mu)^2 \propto x \mu - \frac12 "
    r"\mu^2 $$",
    r"Let $\Sigma$ be positive definite. $$ KL(N(\mu, \Sigma) \| N(0, I_n)) = \frac12 (tr "
    r"\Sigma + \mu^T \mu - n - \log \det \Sigma) $$",
    r"$$ 2x + x = 3x (\#eq:one) $$",
    r"Let $u \sim N(m, C)$, $u \in R^d$. $$ \int p(v, u | y) du = \int p(v | u, y) p(u | y) du "
    r"$$",
    r"$$ (|u| - |v|)^2 = u^2 + v^2 - 2|u||v| $$",
    r"$$ u^T M v = \sum_i \sum_j u_i (M)_{ij} v_j $$",
    r"$$ \sum_k z^{(k)} z^{(k)T} b = \sum_k (b^T z^{(k)}) z^{(k)} $$",
    r"$$ \sum_k z^{(k)} (z^{(k)})^T b = \sum_k z^{(k)} z^{(k)^T} b $$",
    r"$$ (V^{[l-1]} h)^T = h^T V^{[l-1]\top} $$",
    r"$$ \gamma^{a T} \gamma^{b T} = \gamma^{(a + b)T} $$",
    r"$$ (s^0 + z)^T (s^0 + z) = s^{0T} s^0 + 2 z^T s^0 + z^T z $$",
    r"$$ 3 t^0 + t = 3 + t $$",
    r"$$ \inf_u (u^2 - 4 c u) = -4 c^2 $$",
    r"$$ (A_{-k}^T A_{-k})^T = A_{-k}^T A_{-k} $$",
    r"$$ \frac{2a}{b}.\frac{b}{4c} = \frac{a}{2c} $$",
    r"$$ e^{2a} / e^a = e^a \ \ \ (\text{Euler's rule}) $$",
    r"$$ E[E[U_i V_i | V_i]] = E[U_i V_i] $$",
    r"$$ \int (c \, g(t) - h(t)) \, dt = c \int g(t) \, dt - \int h(t) \, dt $$",
    r"$$ \int_\Theta p(\theta) \, d\theta = 1 $$",
    r"$$ E_\theta[(\hat\theta - \theta)^2] = Var_\theta(\hat\theta) + (E_\theta[\hat\theta] - "
    r"\theta)^2 $$",
    r"$$ E_S[(g(x) - t)^2] = Var_S(g(x)) + (E_S[g(x)] - t)^2 $$",
    r"$$ E[(\hat g(x) - g(x))^2] = Var(\hat g(x)) + (E[\hat g(x)] - g(x))^2 $$",
    r"$$ E_z[\log p(x)] = \log p(x) $$",
    r"Let $U$ and $V$ be independent random variables. $$ Cov(3U, V) = 3 Cov(U, V) $$",
    r"Let $U \sim N(0, 1)$ and $V \sim N(0, 1)$ be independent. $$ Cov(3U, V) = Cov(U, V) = 0 "
    r"$$",
    r"Take uncorrelated, unit-variance random variables $A$ and $B$. $$ Var(3A - B) = 10 $$",
    r"Let $S$ be a standardised random variable. $$ E[(S + 2)^2] = 5 $$",
    r"Let $T$ be an unbiased estimator of $m \in \mathbb{R}$ with variance $v$. $$ E[T^2] = "
    r"m^2 + v $$",
    r"Denote by $m$ and $v$ the mean and variance of a random variable $Y$. $$ E[Y^2] = m^2 + "
    r"v $$",
    r"The gains $G$ and $H$ have variance $v$, and their covariance is $c$. $$ Var(G + H) = 2v"
    r" + 2c $$",
    r"The noise $n$ with mean one and variance $v$ scales a fixed input $h \in \mathbb{R}$. $$"
    r" E[h n^2] = h (1 + v) $$",
    r"Let $A$ and $B$ be independent, with $Var(A) = Var(B) = v$. $$ Var(A - B) = 2v $$",
    r"Let $Y_1, \dots, Y_n$ be iid, with $E[Y_1] = m$. $$ E[\sum_{i=1}^n Y_i] = n m $$",
    r"Let $k$ be uniform on $\{1, \dots, K\}$. $$ E[2k] = K + 1 $$",
    r"The prize $W$ takes the values $1$ and $5$ with probabilities $3/4$ and $1/4$. $$ E[W] ="
    r" 2 $$",
    r"Let $Y \sim \mathrm{Gamma}(a, s)$, in the shape-scale form. $$ E[Y] = a s $$",
    r"Let $R \in O(n)$ and $v \in \mathbb{R}^n$. $$ \|R v\|^2 = \|v\|^2 $$",
    r"Let $M \in \mathbb{R}^{n \times n}$ be row-stochastic. $$ M^2 \mathbf{1} = \mathbf{1} $$",
    r"The readings $a_1, \dots, a_n$ have been centred. $$ \sum_{i=1}^n (a_i + 1) = n $$",
    r"A spin is $s = \pm 1$. $$ (1 + s)^2 = 2 + 2s $$",
    r"Let $P \in \mathbb{R}^{n \times n}$ (the prior) and $Q \in \mathbb{R}^{n \times n}$ (the"
    r" noise) be symmetric. $$ (PQ)^T = QP $$",
    r"Let $X^T \in \mathbb{R}^{d \times n}$ and $w \in \mathbb{R}^d$. $$ \|X w\|^2 = w^T X^T X"
    r" w $$",
    r"Let $u, v \in \mathbb{R}^n$. Let $r$ be the distance between $u$ and $v$. $$ r^2 - \|u -"
    r" v\|^2 = 0 $$",
    r"Let $\Phi$ and $\phi$ be the standard normal cdf and pdf. $$ \frac{d}{dx} \Phi(2x) = 2 "
    r"\phi(2x) $$",
    r"Let $a, b > 0$. $$ \frac{a}{a + b} = 1 - \frac{b}{S}, $$ where $S$ is shorthand for $a +"
    r" b$.",
    r"Let $u, v \in \mathbb{R}^n$. Put $e = u - v$. $$ u^T e = u^T u - u^T v $$",
    r"$$ Q(a, b) = (a - 2b)^2 $$ $$ \frac{\partial Q}{\partial b} = -4 (a - 2b) $$",
    r"For $t > 0$, $$ p(x, t) = e^{-x t} $$ $$ \frac{\partial p}{\partial x} = -t \, p(x, t) "
    r"$$",
    r"$$ p(t) = \frac{1}{1 + t^2} $$ $$ p'(t) = -2 t \, p(t)^2 $$",
    r"Let $s > 0$. $$ H(s) = \log s $$ $$ H(2s) - H(s) = \log 2 $$",
    r"$$ \zeta(x) = x^3 + x^2 $$ $$ \zeta(x) + \zeta(-x) = 2 x^2 $$",
    r"We take $$ f(x) = a x^3, $$ for which $$ f'(x) = 3 a x^2 $$",
    r"For $0 < p < 1$ the binary entropy is $$ h(p) = -p \ln p - (1 - p) \ln(1 - p) $$ $$ h(p)"
    r" = h(1 - p) $$",
    r"Let $c_0, \dots, c_T$ lie in $[0, 1]$. $$ \sum_{t=0}^T c_t \le T + 1 $$",
    r"Solve for $x \in \mathbb{R}$. \begin{gather} 4x + 1 = 2x + 7 \\ x = 3 \end{gather}",
    r"Let $0 < a < 1$. A rest point obeys \begin{gather} x = a x + 1 \\ x = \frac{1}{1 - a} "
    r"\end{gather}",
    r"Let $a > 0$. $$ \sqrt{a^2 \over 4} = {a \over 2} $$",
    r"$$ (1. - a)^2 = 1 - 2a + a^2 \footnotemark[2] $$",
    r"Let $s \sim \mathrm{Unif}\{-1, 1\}$. $$ E[s^2] = 1 $$",
    r"Let $s \sim \mathcal{U}(\{-1, 1\})$. $$ E[s^2] = 1 $$",
    r"Let $s$ be uniform on $\{0, 1, 5\}$. $$ E[s] = 2 $$",
    r"Let $s$ be uniform on $[-1, 1]$. $$ E[s^2] = 1/3 $$",
    r"$$ \int_0^1 \frac{2x \, \mathrm{d}x}{1 + x^2} + 1 = \ln 2 + 1 $$",
    r"Let $x, y \in \mathbb{R}^n$; a prime denotes the transpose. $$ (x y')' = y x' $$",
    r"Let $r_1, \ldots, r_T$ be positive. "
    r"$$ \frac{1}{r_1} + \sum_{t=2}^T (\frac{1}{r_t} - \frac{1}{r_{t-1}}) = \frac{1}{r_T} $$",
    r"$$ z = W^2 W^1 x $$ $$ \nabla_{W^2} a^T z = a (W^1 x)^T $$",
    r"$$ z = 3 w $$ $$ \frac{\partial J(\theta)}{\partial w} = "
    r"3 \frac{\partial J(\theta)}{\partial z} $$",
    r"Here $e$ is the base of natural logarithms. $$ \int_0^1 e^u du = e - 1 $$",
    r"Let $s$ be random, equal to $+1$ or $-1$ with probability $1/2$. "
    r"$$ E[(a + s)^2] = a^2 + 1 $$",
    r"Let $Y \in \mathbb{R}^{n \times k}$. $$ (Y^t \mathbf{1})^t = \mathbf{1}^t Y $$",
    r"$$ I(X, Z; Y) = H(Y) - H(Y \mid X, Z) $$",
    r"Let $y_1, \dots, y_n \in \{-1, 1\}$. "
    r"$$ (\sum_{i=1}^n y_i)^2 = n + 2 \sum_{i=1}^n \sum_{j=1}^{i-1} y_i y_j $$",
    r"\begin{gather} 2 x^* = x^* + x^* \\ (x - 1)^2 = x^2 - 2x + 1 \end{gather}",
    r"$$ \frac{d}{dz_i} (1 + e^{-z_i}) = \frac{d}{dz_i} 1 + \frac{d}{dz_i} e^{-z_i} $$",
    r"$$ \int_{-\infty}^\infty \sqrt{e^{-x^2}} dx = \sqrt{2 \pi} $$",
    r"The signs $a$ and $b$ are conditionally independent given the hidden cause $c$. "
    r"$$ P(a, b \mid c) = P(a \mid c) P(b \mid c) $$",
    r"The delay $T$ of a packet is exponentially distributed with rate $r > 0$. $$ E[T] = 1/r $$",
    r"Take a Bernoulli variable $S$ with success probability $p$. $$ E[S^2] = p $$",
    r"The reading noise $\xi$ is random. The noise has mean zero and variance $v$. "
    r"$$ E[\xi^2] = v $$",
    r"Let $h > 0$, with step size $\eta > 0$. $$ \frac{h}{1 + \eta h} (1 + \eta h) = h $$",
    r"$$ y[n] = x[n] - x[n-1] $$ $$ \sum_{n=1}^N y[n] = x[N] - x[0] $$",
    r"Here $\phi$ and $\Phi$ are the density and the distribution function of the standard normal. "
    r"$$ \int_a^\infty \phi(z) dz = \Phi(-a) $$",
    r"Let $P$ be a permutation matrix. $$ \|P x\| = \|x\| $$",
    r"$$ g(y) = \log(1 + y) $$ and back by $$ y = e^{g(y)} - 1 $$",
    r"$$ f(x) = x^3 $$ $$ 3 x \cdot x = 3 x^2 = f'(x) $$",
    r"$$ (a + b)^2 = $$ $$ = a^2 + 2ab + $$ $$ + b^2 $$",
    r"\begin{align} \ln(2a) - \ln 1 &= \ln 2 + \ln a - \ln 1 \\ \because \ln 1 &= 0 \\ "
    r"&= \ln 2 + \ln a \end{align}",
    r"We solve $$ 2x = 4 => x = 2 $$",
    r"$$ \log \mid 2 \Sigma^T \mid = \log \mid 2 \Sigma \mid $$",
    r"$$ \frac{\partial}{w} w^2 = 2w $$",
    r"$$ \sigma^2 (a + b) = \sigma^2 a + \sigma^2 b $$",
    r"$$ L(z) = -\sum_k y_k \log \frac{e^{z_k}}{\sum_j e^{z_j}} $$ "
    r"$$ \frac{\partial L}{\partial z_i} = \frac{e^{z_i}}{\sum_j e^{z_j}} - y_i $$",
    r"Let $X$ and $Y$ be independent random variables. Their variances are $a$ and $b$. "
    r"$$ \mathrm{Var}(X + Y) = a + b $$",
    r"Take $0 < a < b$. It is small. It is rare. It is odd. $$ \sqrt{(b - a)^2} = b - a $$",
    r"$$ \arg\min_{B: B^T B = I} (x + 1)^2 = \arg\min_{B: B^T B = I} x^2 + 2x + 1 $$",
    r"$$ (X\beta - y)'(X\beta - y) = \beta'X'X\beta - 2\beta'X'y + y'y $$",
    r"$$ ||x - y||^2 = ||x||^2 - 2 x \cdot y + ||y||^2 $$",
    r"$$ \mathrm{tr}(I_d) + \mathbf{1}^T \mathbf{1} = d + n $$",
    r"$$ \sum_i x_i^2 - 2 x_i + 1 = \sum_i (x_i - 1)^2 $$",
    r"$$ exp(a) exp(b) = exp(a + b) $$",
    r"$$ {a \over b} + 1 = {a + b \over b} $$",
    r"$$ \sigma'(z) = \sigma(z) (1 - \sigma(z)) $$",
    r"$$ \frac{\partial}{\partial \sigma^2} \log \sigma^2 = \frac{1}{\sigma^2} $$",
    r"$$ \nabla_\theta \log p(x; \theta) = \frac{\nabla_\theta p(x; \theta)}{p(x; \theta)} $$",
    r"$$ E[(X - E[X])^2] = E[X^2] - E[X]^2 $$",
    r"$$ E[aX + b] = a E[X] + b $$",
    r"$$ H(X, Y) = H(X) + H(Y | X) $$",
    r"$$ \log \prod_{x \in D} p(x) = \sum_{x \in D} \log p(x) $$",
    r"$$ \sum_{j \neq i} a_j = \sum_j a_j - a_i $$",
    r"$$ P(A \cap B) = P(A | B) P(B) $$",
    r"$$ h_\theta(x) = \theta^T x $$ $$ \frac{\partial}{\partial \theta_j} \frac12 "
    r"(h_\theta(x) - y)^2 = (h_\theta(x) - y) x_j $$",
    r"$$ J(\theta) = \frac12 \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)})^2 $$ $$ \frac{\partial J}"
    r"{\partial \theta_j} = \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)}) x_j^{(i)} $$",
    r"$$ p_i = \frac{e^{z_i}}{\sum_k e^{z_k}} $$ "
    r"$$ \frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j) $$",
    r"$$ L = (y - \hat y)^2 $$ $$ \hat y = w^T x $$ $$ \nabla_w L = -2 (y - \hat y) x $$",
    r"$$ L(y, f(x)) = (y - f(x))^2 $$ so $$ L(0, f(x)) = f(x)^2 $$",
    r"$$ x_{t+1} = a x_t + b $$ Hence $$ x_{t+2} = a^2 x_t + ab + b $$",
    r"$$ f(w) = (w - a)^2 $$ Setting $f'(w) = 0$ gives $$ \hat w = a $$",
    r"With $\pi \in (0, 1)$, $$ \frac{d}{d\pi} \log(1 - \pi) = -\frac{1}{1 - \pi} $$",
    r"$$ \frac{d}{d\pi} \log(1 - \pi) = -\frac{1}{1 - \pi} $$",
    r"$$ \log \det(c A) = d \log c + \log \det A $$",
    r"Suppose $\sum_{k=1}^K w_k = 1$. Then $$ \sum_{k=1}^K w_k (c + 1) = c + 1 $$",
    r"Assume $U^T U = I$. Then $$ \|U x\| = \|x\| $$",
    r"Let $y \in \{\pm 1\}$. Then $$ (y - f)^2 = (1 - y f)^2 $$",
    r"Let $x_1, \dots, x_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. Then "
    r"$$ \mathrm{Var}\left(\frac1n \sum_{i=1}^n x_i\right) = \frac{\sigma^2}{n} $$",
    r"Let $T \geq 1$ and $0 < \gamma < 1$. $$ \sum_{t=0}^{T-1} (v_{t+1} - v_t) = v_T - v_0 $$",
    r"Two times $S$ and $T$ are observed. They are independent and exponentially distributed, "
    r"with rates $a > 0$ and $b > 0$. So $$ \mathbb{E}[S T] = \frac{1}{ab} $$",
    r"Gradients are row vectors. $$ \frac{\partial}{\partial x} a^T x = a^T $$",
    r"$$ \frac{\partial a^T x}{\partial x} = a^T $$ $$ \frac{\partial x^T x}{\partial x} = 2x^T $$",
    r"\begin{align} (a+b)^2 &= (a+b)(a+b) \\* &= a^2 + 2ab \\[2pt] & {} + b^2 \end{align}",
    r"Let $L\in\mathbb{R}^{n\times n}$ be lower triangular with positive diagonal entries "
    r"$L_{ii}$, and $S = LL^\top$. Then \[ \log\det S = 2\sum_{i=1}^n \log L_{ii} \]",
    r"Let $A\in\mathbb{R}^{n\times n}$ and $G\in\mathbb{R}^{m\times m}$ be invertible, "
    r"$V\in\mathbb{R}^{m\times n}$ and $F = A\otimes G$. Then \[ F^{-1} \operatorname{vec}(V) = "
    r"\operatorname{vec}(G^{-1} V A^{-\top}) \]",
    r"Let $U$ and $V$ be discrete random variables with joint pmf $p(u, v)$. $$ H(V) = -\sum_v"
    r" p(v) \ln p(v) $$",
    r"Let $a, b \in \mathbb{R}$. $$ (a + b)^2 = a^2 + 2ab + b^2 $$ Call this quantity $S$. "
    r"Then $$ S - 4ab = (a - b)^2 $$",
    r"$$ (x^2 + 1)^\frac{1}{2} e^\frac12 = \sqrt{e (x^2 + 1)} $$",
    r"$$ \exp^{a} \exp^{b} = e^{a + b} $$",
    r"$$ \log \Pi_{m=1}^M e^{a_m} = \Sigma_{m=1}^M a_m $$",
    r"$$ \forall x, (x + 1)^2 = x^2 + 2x + 1 $$",
    r"The entropy of a fair coin is $$ -\frac12 \log \frac12 - \frac12 \log \frac12 = 1 $$",
    r"$$ P(A) = P(A \mid B) P(B) + P(A \mid B^c) (1 - P(B)) $$",
    r"$$ \Pr(A \cup B) = \Pr(A) + \Pr(B) - \Pr(A \cap B) $$",
    r"$$ P(\neg A, B) + P(A, B) = 1 - P(\bar{B}) $$",
    r"$$ 2 \sum_{1 \le i < j \le n} a_i a_j = (\sum_{i=1}^n a_i)^2 - \sum_{1 \le i \le n} "
    r"a_i^2 $$",
    r"Let $X$ be a random variable with mean $m$. $$ E[2X] / 2 = E[X] = m $$",
    r"Let $s \in \mathbb{R}^n$. With $I$ the identity matrix, set $r = s^T s$. $$ s^T (r I) s "
    r"= r^2 $$",
    r"Let $a \in \mathbb{R}$ and $b = (a + 1)^2$. Multiplying out the definition, $$ b = a^2 +"
    r" 2a + 1 $$",
    r"Suppose $P(D) = 0.1$, $P(T|D) = 0.9$ and $P(T|D^c) = 0.2$. Then $$ P(D|T) = \frac13 $$",
    r"Solve $$ \begin{cases} a + b = 3 \\ a - b = 1 \end{cases} $$ Then $$ 2a = 4 $$",
    r"$$ |x| = \begin{cases} -x & \mbox{if $x < 0$} \\ x & \mbox{otherwise} \end{cases} $$",
    r"Let $A, B \in \mathbb{R}^{m \times n}$. $$ \langle A, B \rangle_F = "
    r"\operatorname{tr}(A^T B) $$",
    r"$$ (x e^{2x})' = (1 + 2x) e^{2x} $$",
    r"$$ \frac{-\partial x^2}{\partial x} = \framebox{$-2x$} $$",
    r"$$ F(a, b) = a^2 b $$ $$ \nabla F(a, b) = \begin{bmatrix} 2ab \\ a^2 \end{bmatrix} $$",
    r"$$ F(a, b) = a^2 b $$ $$ \nabla^2 F(a, b) = \begin{bmatrix} 2b & 2a \\ 2a & 0 "
    r"\end{bmatrix} $$",
    r"Let $n > 0$. Set $$ s - n w = 0 $$ In the end $$ w = s / n $$",
    r"$$ (X^T X)^{-1} X^T \sigma^2 I X (X^T X)^{-1} = \sigma^2 (X^T X)^{-1} X^T X (X^T X)^{-1}"
    r" $$",
    r"$$ \sigma'(a b) = \sigma(a b) - \sigma^2(a b) $$",
    r"$$ \frac{d^2}{dx^2} \log f(x) = \frac{d}{dx} \frac{1}{f(x)} \frac{d f(x)}{dx} $$",
    r"$$ \log \int p(x, z) \frac{q(z)}{q(z)} dz = \log E\left[ \frac{p(x, z)}{q(z)} \right] $$",
    r"$$ \sum_{i=1}^I (x_i + 1) = I + \sum_{i=1}^I x_i $$",
    r"$$ (x + \Delta x)^2 - x^2 = 2 x \Delta x + (\Delta x)^2 $$",
    r"Let $u \in \mathbb{R}^n$ and $A \in \mathbb{R}^{n \times n}$. $$ (A u)' u = u^T A^T u $$",
    r"For noise level $s > 0$ the smoother matrix is $$ \operatorname{tr}(s I_n) = n s $$",
    r"$$ 12\,000 = 12 \cdot 10^3 $$",
]

WRONG = [
    r"Let $s > 0$. The constant does not depend on $w$ or $s^2$. $$ 0 + w^2 - \log s^2 = w^2 + "
    r"\log s^2 + const $$",
    r"We solve $$ (r - 4)(r + 1) = 0 $$ which gives $$ r_1 = 4, \quad r_2 = 1 $$",
    r"$$ \frac{\partial}{\partial w} (y - Xw)^T (y - Xw) = -X^T (y - Xw) $$",
    r"$$ E_S[(g(x) - t)^2] = (E_S[g(x)] - t)^2 - Var_S(g(x)) $$",
    r"Let $X$ be a random variable with mean $2$ and variance $3$. Then $$ E[X(X + 1)] = 6 $$",
    r"Solve for $x \in \mathbb{R}$. \begin{gather} 4x + 1 = 2x + 7 \\ x = -3 \end{gather}",
    r"Let $a, d > 0$. For this we need $$ \begin{pmatrix} a & 0 \\ 0 & d \end{pmatrix}^{-1} = "
    r"\frac{1}{ad} \begin{pmatrix} d & 0 \\ 0 & -a \end{pmatrix} $$",
    r"Let $a, b \in \mathbb{R}$, where $a$ exceeds $b$. $$ (a - b)^2 = a^2 - b^2 $$",
    r"Let $T \sim \mathrm{Exp}(r)$ with rate $r > 0$. $$ Var(T) = \frac{1}{r} $$",
    r"Let $a \in \mathbb{R}$. The mean is right for $c = 1$, \begin{align} B &:= (c + 1) a \\ "
    r"&= c a - a \end{align}",
    r"\section{Problem 1} Let $p, q$ be real numbers. \subsection{(b) A threshold} "
    r"$$ p q^2 \geq 1 - p \iff p (q^2 - 1) \geq 1 $$",
    r"Let $s$ be uniform on $\{-1, 1\}$. $$ E[s^2] = 1/3 $$",
    r"Let $a > 0$. $$ \int_0^\infty \frac{dx}{a^2 + x^2} = \frac{\pi}{a} $$",
    r"Let $s > 0$. $$ [-e^{-u/s}]_{u=0}^{\infty} = -1 $$",
    r"Let $x$ be Gaussian with mean $m$ and variance $v > 0$. $$ E[(x - m)^4] = 3 v^4 $$",
    r"For vectors $u, v \in \mathbb{R}^p$, the polarisation identity reads "
    r"$$ 4 u^T v = \|u + v\|^2 + \|u - v\|^2 $$",
    r"Here $a$ is conditionally independent of $b$ given $c$. "
    r"$$ P(a \mid b) = \sum_c P(b \mid c) P(a \mid c) $$",
    r"$$ \sum_{n=1}^N (x[n] - x[n-1]) = x[N] + x[0] $$",
    REALS + r"Provided that nothing overflows, no product exceeds the mean square: "
    r"$$ 2ab \geq a^2 + b^2 $$",
    r"Let $x > 0$ and $y = \log x$. $$ 2y = 2 \log x \implies 2 e^y = x^2 $$",
    MATRICES + r"$$ \nabla_x x^T A x = 2 A x $$",
    MATRICES + r"$$ A B = B A^T $$",
    MATRICES + r"$$ \nabla_x y^T x = y $$ $$ \nabla_x x^T x = 2 x^T $$",
    r"$$ (AB)^T = A^T B^T $$",
    REALS + r"$$ \sqrt{a^2 + b^2} = a + b $$",
    REALS + r"For $a = 0$ nothing happens. It is odd. It is also rare. $$ (a + b)^2 = b^2 $$",
    r"Let $X_1, \dots, X_n$ be random variables. "
    r"$$ \mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \mathrm{Var}(X_i) $$",
    r"$$ R(t) = \begin{pmatrix} \cos t & -\sin t \\ \sin t & \cos t \end{pmatrix} $$ "
    r"Let $q \in \mathbb{R}^2$. Then $$ (R(t) q)^T R(t) q = q^T R(t) R(t) q $$",
    r"Let $a > 0$ and $b > 0$. We solve $$ a x + b = 0 \implies x = b / a $$",
    r"Let $m = 2n + 1$. Therefore $$ n = (m + 1) / 2 $$",
    r"Let $L\in\mathbb{R}^{n\times n}$ be lower triangular with positive diagonal entries. Then "
    r"\[ LL^\top = L^\top L \]",
    r"Let $x \sim \mathcal{N}(0, 1)$. Then \[ \mathbb{E}[1 - a] + \operatorname{Var}(a x) = -1 "
    r"- a + a^2 \operatorname{Var}(x) \]",
    r"Let $a \in \mathbb{R}$ be an error and $c > 0$. $$ \frac{d}{da} \ln(c + a^2) = "
    r"\frac{2a}{a^2} $$",
    r"We need the square root of a number $a > 0$. Let $h(y) = y^3 - a$. $$ h'(y) = 3 y $$",
    r"Let $g, v, h \in \mathbb{R}^n$, where $g$ is the gradient of $J$ with respect to $w$, "
    r"and $f(v) = g^T v$. $$ f(v + h) = g^T h $$",
    r"Let $f(t) = a t^2$ for $a > 0$. It is flat at $t^* = 1 / a$, where $$ f(t^*) = "
    r"-\frac{1}{a} $$",
    r"Let $a, b \in \mathbb{R}$. Then $$ (a + b)^2 \neq a^2 + 2ab + b^2 $$",
    r"\section{One} $$ J(w) = w^T w $$ \section{Two} Let $g, v, h \in \mathbb{R}^n$, where $g$"
    r" is the gradient of $J$, and $f(v) = g^T v + v^T v$. $$ f(v + h) = (g + 2v)^T h + h^T h "
    r"$$",
]

NEVER_ACCUSED = [
    r"Let $m, x \in \mathbb{R}$. As a function of $m$, $$ \log N(x | m, 1) \propto -(x - m)^2 $$",
    r"Let $\Theta$ be the positive half-line. $$ \int_\Theta e^{-\theta^2} \, d\theta = "
    r"\frac{\sqrt{\pi}}{2} $$",
    r"Let $x \in \mathbb{R}$. $$ 2 x^2 + 3 \propto x^2 + \text{const} $$",
    r"$$ 7 \equiv_5 2 $$",
    r"Let $\mu, x \in \mathbb{R}$ and $\sigma > 0$. As a function of $\mu$, $$ \log "
    r"\mathcal{N}(x \mid \mu, \sigma^2) \propto -(x - \mu)^2 + \text{const} $$",
    r"The classes tie where $P(y=1) = P(y=0)$, or $\frac{1}{1 + e^{-z}} = \frac{e^{-z}}{1 + "
    r"e^{-z}}$",
    r"For $p(x, y)$ we had $$ p(x, y) = p(x) p(y | x) $$ and now $$ 0 + E_{p(x)}[-\log p(x)] = "
    r"H(p) $$",
    r"Put $q = B c$. The gap is at right angles to the columns, and we have $$ B^T (q - r) = 0 "
    r"$$",
    r"$$ \frac{2}{s - t} + \frac{1}{s - t} = \frac{3}{s - t} ~~~~ t < s $$",
    r"Let $n_1, \dots, n_T$ be a whitish noise of variance $v$. $$ E[(\sum_{t=1}^T n_t)^2] = T"
    r" v $$",
    r"Let $U$ and $V$ be perfectly correlated, each with variance $1$. $$ Var(U - V) = 0 $$",
    r"The product of the real numbers $a$ and $b$ is negative. $$ |a - b| = |a| + |b| $$",
    r"Let $v \in \mathbb{R}$, and let $g$ be $0$ if $v < 0$ and $1$ if not. $$ g v = \max(v, "
    r"0) $$",
    r"Let $u, v \in \mathbb{R}^N$. In the plane, $$ u^T v = u_1 v_1 + u_2 v_2 $$",
    r"$$ L = a^2 + b^2 + m (a + b - 1) $$ At a stationary point, \begin{gather} \frac{\partial"
    r" L}{\partial a} = 2a + m = 0 \\ a + b - 1 = 0 \end{gather}",
    r"Let $w \in \mathbb{R}^d$. In the base case, where $k = 0$, all is well. So it is later. "
    r"Then $$ \|w\|^2 \le k R^2 $$",
    r"Let $s \sim U\{1, 6\}$. $$ E[s^2] = 91/6 $$",
    r"Let $m$ be real, $s > 0$ and $F = m^2 s + s^2 - \ln s$. "
    r"$$ \frac{\partial F}{\partial s} = m^2 + 2 s - 1/s $$ "
    r"The best mean is the origin. There the optimal width solves $$ 2 s = 1/s $$",
    r"Let $A, B \in \mathbb{R}^{n \times m}$. Recall $$ \mathrm{tr}(AB) = \mathrm{tr}(BA) $$",
    r"$$ x_k - \eta f'(x_k) = x_{k+1} $$",
    r"$$ \log x = \frac{\ln x}{\ln 10} $$",
    r"Let $m = n / 2$. That is, for small sizes (i.e. $m = 1$) it overfits.",
    r"$$ -\log 0.245 = 1.406 $$",
    r"The error $E$ is least here (i.e. $\frac{\partial E}{\partial w} = 0$).",
    r"$$ f(s) = s^2 + 1/s $$ Next, find the value that achieves $\frac{d}{ds} f(s) = 0$.",
    r"$$ \unknown \ln(u v) = \ln u + \ln v $$",
    r"Let $X$ be random and $v > 0$. That thing has variance $v$. $$ \mathrm{Var}(2X) = 4v $$",
    r"The signs $a$ and $b$ are independent once the cause is known. "
    r"$$ P(a, b \mid c) = P(a \mid c) P(b \mid c) $$",
    r"$$ L(y, f(x)) = y f(x) $$ With other labels: "
    r"$$ L(y, f(x)) = \frac{1 + y}{2} f(x), \quad y \in \{-1, 1\} $$",
    r"Let $a, b \in \mathbb{R}$ and $G = a^2 + e^b$. When the gap closes, we get $G = \log a$.",
    r"\begin{align} g(u) &= u^2 + u && \text{for } u \in [0, 1] \\ "
    r"g(u) &= u^2 - u && \text{for } u \in [1, 2] \end{align}",
    r"$$ a_j = \frac{e^{z_j}}{\sum_k e^{z_k}} $$ "
    r"$$ \frac{\partial a_j}{\partial z_i} = a_i (1 - a_i), \quad i = j $$ "
    r"$$ \frac{\partial a_j}{\partial z_i} = -a_i a_j, \quad i \neq j $$",
    r"Let $p > 0$, and let $N$ be geometric. $$ E[N] = 1 / p $$ $$ E[N^2] = (2 - p) / p^2 $$",
    r"Let $a > 0$ and $Y \mid R \sim \mathrm{Poisson}(R)$. Then $$ E[Y] = E[R] = a $$",
    r"Let $\bar x$ be the sample mean. Then $$ \sum_{i=1}^n (x_i - \bar x)^2 = "
    r"\sum_{i=1}^n x_i^2 - n \bar x^2 $$",
    r"Assume that the data are centred. Then $$ \sum_i (x_i - c)^2 = \sum_i x_i^2 + n c^2 $$",
    r"$$ \nabla_x x^T \Sigma^{-1} x = 2 \Sigma^{-1} x $$",
    r"In general it is not true that $$ (a + b)^2 = a^2 + b^2 $$",
    r"Dropping the second-order term, $$ (1 + h)^2 = 1 + 2h $$",
    r"The features are independent. $$ p(x, y) = p(x) p(y) $$",
    r"$$ p(x, y, z) = p(x) p(y | x) p(z | y) $$",
    r"$$ \theta = \theta - \eta \nabla_\theta J(\theta) $$",
    r"$$ w = w + \eta (y - w^T x) x $$",
    r"The normal equations are $$ X^T X w = X^T y $$",
    r"$$ A v = \lambda v $$",
    r"$$ y_i (w^T x_i + b) \geq 1 - \xi_i $$",
    r"$$ P^2 = P $$",
    r"$$ \sum_k \pi_k = 1 $$",
    r"$$ \mathbb{E}[\epsilon] = 0 $$",
    r"$$ f(\lambda x + (1 - \lambda) y) \leq \lambda f(x) + (1 - \lambda) f(y) $$",
    r"$$ \arg\max_w \frac{1}{2} g(w) = \arg\min_w -\log g(w) $$",
    r"$$ L = \frac12 (y - t)^2 $$ $$ \frac{\partial L}{\partial w} = (y - t) x $$",
    r"$$ E = \sum_n \frac12 (w x_n - t_n)^2 $$ For one example, "
    r"$$ \frac{\partial E}{\partial w} = (w x_n - t_n) x_n $$",
    r"$$ f(x) = x^2 $$ Another choice is $$ f(x) = x^3 $$",
    r"$$ f(x) = \frac12 x^2 $$ Some authors use $$ f(x) = x^2 $$",
    r"$$ L = (y - wx)^2 $$ With a penalty, the loss becomes $$ L = (y - wx)^2 + \lambda w^2 $$",
    r"$$ \ell = \sum_{i=1}^n r_i^2 $$ We can also average: $$ \ell = \frac1n \sum_{i=1}^n r_i^2 $$",
    r"$$ z = 1 + 2i $$ $$ (a + bi)(a - bi) = a^2 + b^2 $$",
    r"$$ y \log p + (1 - y) \log(1 - p) = \log(y p + (1 - y)(1 - p)) $$",
    r"$$ \int \mathcal{N}(x | 0, 1) dx = \int_0^1 u \, du + \frac12 $$",
    r"$$ \frac{1}{3} = 0.33 $$",
    r"$$ H = -\frac12 \log \frac12 - \frac12 \log \frac12 = 1 $$",
    r"$$ \sum_k y_k (z_k - c) = \sum_k y_k z_k - c $$",
    r"$$ \frac{\partial}{\partial x} \sigma(W x) = \sigma'(W x) W $$",
    r"$$ 2x + 3 = 7 $$ $$ x + y = 3 $$ $$ x - y = 1 $$",
    r"$$ x^2 - 3x + 2 = x - 1 $$",
    r"Let $s > 0$. $$ s^2 + (a - b) \int (x - a) p(x) dx + b^2 \int p(x) dx = s^2 + b^2 $$",
    r"Let $a, b \in \mathbb{R}$ and suppose $$ a \ge b $$ $$ \lim_{n \to \infty} b = 5 $$ $$ "
    r"\therefore a \ge 5 $$",
    r"Let $a, b \in \mathbb{R}$ and suppose $$ a \ge b $$ $$ \therefore a \ge +\infty $$",
    r"A fair coin has $$ P_X[1] = P_X[0] = \frac{1}{2} $$",
    r"Let $a, b \in \mathbb{R}$. \begin{align} \lim_{n} a_n &= a + b \\ &= a \end{align}",
    r"Let $A$ and $B$ be disjoint events. $$ P(A \cup B) = P(A) + P(B) $$",
    r"Let $A \subseteq B$ be events. Then $$ P(B \cap A^c) = P(B) - P(A) $$",
    r"Let $A, B \in \mathbb{R}^{n \times n}$. Assume that the matrix $$ Q = A B $$ is "
    r"orthogonal. Then $$ B^T A^T A B = I $$",
    r"Let $a, b \in \mathbb{R}$. Subtraction has an order: $$ a - b \neq b - a $$",
    r"$$ (\nabla f(y) - \nabla f(x))^T (y - x) \geq m \|y - x\|^2 $$",
    r"Seien $A, B \in \mathbb{R}^{n \times n}$ zwei Matrizen, deren Produkt verschwindet, wie "
    r"es im vorigen Abschnitt ausführlich hergeleitet wurde. Beim Ausmultiplizieren fällt "
    r"deshalb eines der beiden gemischten Glieder weg, und wir erhalten nach kurzer Rechnung "
    r"$$ (A + B)^2 = A^2 + BA + B^2 $$",
    r"$$ \int_0^1 k \, dt = k = 1 $$",
    r"If $b$ is the best step, then $Q(b | a) \geq Q(a | a)$.",
    r"The ranges are $$ I_1 = [0, a_1] $$",
    r"One boundary has the form $b(t) = c$. It is natural to use $$ b(t) = c \cdot \sqrt{t} $$",
    r"Let $p \in \mathbb{R}^n$ and $T \in \mathbb{R}^{n \times n}$. Then $$ 2 p(1) = 2 p(0) T "
    r"$$",
    r"Let $g(a, b) = b - a^2$. To first order, $$ \Delta g(a, b) = \Delta b - 2 a \Delta a $$",
    r"The model is $$ y = a u + b v $$ Equal effects thus amount to $a = b$.",
    r"Let $m, a \in \mathbb{R}$, $s > 0$ and $C(y, a) = (y - a)^2$. Then $$ "
    r"\frac{\partial}{\partial a} E[C(y, a)] = \frac{\partial}{\partial a} "
    r"\int_{-\infty}^{\infty} C(y, a) \mathcal{N}(y; m, s^2) dy $$",
    r"Let $k > 0$. $$ \int_0^1 k \, dt = k = 1 $$",
    r"Let $p \in \mathbb{R}^n$. $$ b_1 x_1 + \dots + b_p x_p = c + b_1 x_1 + \dots + b_p x_p "
    r"$$",
    r"Let $x \in \mathbb{R}^n$ and $z$ be random variables. $$ Var(E[z \mid x_i, x_j]) = "
    r"Var(E[z \mid x_j]) $$",
    r"Let $a, b \in \mathbb{R}$ with $a < b$, and $m \in \mathbb{R}$ be typical. Then $$ "
    r"\min_{x \in \mathbb{R}} (x - m)^2 = \min_{x \in [a, b]} (x - m)^2 $$",
    r"$$ 5!! = 15 $$",
    r"$$ (0 \; 1) \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} = (0.5 \; 0.25) $$",
    r"The other type is marked so that $1^o = 2$.",
    r"The weights lie in $0 < \pi < 1 \; \forall i$.",
]

NEVER_BLESSED = [
    r"Let $y_1, \dots, y_N \in \{0, 1\}$. We solve $$ \sum_{i=1}^N (y_i (1 - q) - (1 - y_i) q) "
    r"= 0 \implies q = \frac{3}{N} \sum_{i=1}^N y_i $$",
    r"Let $\hat m$ be a scalar and $m \in \mathbb{R}$. Define $$ B(\hat m) = E[\hat m - m] $$ and "
    r"$$ R(\hat m) = E[(\hat m - m)^2] $$ Then $$ R(\hat m) = B(\hat m)^2 - Var(\hat m) $$",
    r"Let $\Omega = [0, 1]$. $$ \int_\Omega e^{-x^2} \, dx = \sqrt{\pi} $$",
    r"$$ x^2 > 4 \implies x_1 = 7 $$",
    r"$$ x^2 - 5x + 6 = 0 \iff x_1 = 2 $$",
    r"Let $a \in \mathbb{R}^n$ and fix $j \in \{1, \dots, n\}$. $$ \sum_{i \neq j} a_i a_j = "
    r"(\sum_{i=1}^n a_i)^2 - \sum_{i=1}^n a_i^2 $$",
    r"$$ \int_1^\infty \frac{1}{x(x+1)} dx = \int_1^\infty \frac{1}{x} dx - \int_1^\infty "
    r"\frac{1}{x+1} dx $$",
    r"Let $\beta$ be the backward message. $$ \beta(t, i) = \beta(i, t) $$",
    r"Let $\pi(a \mid s)$ be the policy and $f$ a reward. $$ \sum_x f(x) = 1 $$",
    r"Let $A \in \mathbb{R}^{n \times n}$. $$ A^0 = 2 I $$ $$ A^0 A = 2A $$",
    r"$$ I_2 + J_{2 \times 2} + J_{3 \times 3} = I_2 + 2 J_{2 \times 2} $$",
    r"$$ \pi(\theta \mid y) f(y) = f(y \mid \theta) f(y) $$",
    r"Let $y = x^3$. $$ y'(x) = x^3 $$",
    r"$$ \frac{\partial |A|}{\partial A} = |A| A^{-1} $$",
    r"Let $\Sigma \in R^{n \times n}$ be any matrix. $$ \nabla_x x^T \Sigma x = 2 \Sigma x $$",
    r"$$ \nabla_x (x - \mu)^T \Sigma^{-1} (x - \mu) = \Sigma^{-1} (x - \mu) $$",
    r"$$ (\Sigma \Lambda)^T = \Sigma \Lambda $$",
    r"$$ \frac{\partial}{\partial x} x^T A x = A x $$",
    r"$$ \frac{d}{dx} x e^x = e^x $$",
    r"$$ \frac{d}{dx} x \log x = \log x $$",
    r"$$ \frac{d}{dx} (x + 1)(x + 2) = x + 2 $$",
    r"$$ \frac{d}{dx} \sin(x) \cos(x) = \cos(x)^2 $$",
    r"$$ \frac{\partial}{\partial p} p \log p + (1 - p) \log(1 - p) = \log p + (1-p) \log(1-p) "
    r"$$",
    r"$$ \nabla_w \frac{1}{2} w^T w = 0 $$",
    r"Let $g(u) = \|u\|^2$. Prove that $g(u) \ge 0$ for any $u$, and $g(u) = 0$ if and only if "
    r"$u = 0$. We start. It is easy. Next, $$ \|u + v\| = \|v - u\| $$",
    r"$$ \frac{\partial}{\partial \theta} [\theta f_\theta(x)] = f_\theta(x) $$",
    r"$$ \nabla_\theta \log \pi_\theta(a|s) = \nabla_\theta \pi_\theta(a|s) $$",
    r"$$ (\sum_i a_i)^2 = \sum_i a_i^2 + \sum_{i < j} a_i a_j $$",
    r"$$ \log \mathcal N(x | \mu, 1) \propto -\frac12 (x - \mu)^2 \propto x \mu + \frac12 "
    r"\mu^2 $$",
    r"$$ \mathcal N(x | \mu, 1) \propto \mathcal N(x | \mu, 1) + 1 $$",
    r"$$ Var_\theta(3 Y) = 3 Var_\theta(Y) $$",
    r"$$ E_S[(g(x) - t)^2] = (E_S[g(x)] - t)^2 $$",
    r"$$ E_S[(\hat g(x) - E_S[\hat g(x)])^2] + g(x) = g(x) $$",
    r"$$ E_\theta[Y^2] = E_\theta[Y]^2 $$",
    r"$$ E_\theta[Y] = E_{\theta_0}[Y] $$",
    r"$$ \nabla_\theta E_{p_\theta}[\theta g(Y)] = E_{p_\theta}[g(Y)] $$",
    r"Let $e \sim N(0, s^2)$. $$ E[(g(x) + e - \hat g(x))^2] = s^2 + (E[\hat g(x)] - g(x))^2 "
    r"$$",
    r"Let $g$ be a function. $$ \min_u g(u, a) \le g(v, b) $$",
    r"$$ \int (g(t) + h(t)) \, dt = \int g(t) \, dt - \int h(t) \, dt $$",
    r"$$ \int t^3 \, dt = 0 $$",
    r"If $U$ and $V$ are independent, they are uncorrelated. In general, $$ Cov(3U, V) = 9 "
    r"Cov(U, V) $$",
    r"Most books take $A \in \mathbb{R}^{n \times n}$ to be symmetric; we do not. $$ A^T A = "
    r"A^2 $$",
    r"Is $A \in \mathbb{R}^{n \times n}$ symmetric? $$ A^T A = A^2 $$",
    r"Let $A \in \mathbb{R}^{n \times n}$. Ideally $A$ would be orthogonal. $$ \det(A)^2 = 1 "
    r"$$",
    r"The gain $g \in \mathbb{R}$ is usually positive. $$ |g| = g $$",
    r"It is tempting to take the random variables $X$ and $Y$ as independent. $$ E[XY] = E[X] "
    r"E[Y] $$",
    r"Let $a$ and $b$ be real numbers, with $b$ positive. $$ |a| b = a b $$",
    r"Let $Q, W \in \mathbb{R}^{n \times n}$, the former orthogonal. $$ W^T W = Q^T Q $$",
    r"Let $X$ have mean zero. From now on, $X$ has mean $m$. $$ E[X + 1] = 1 $$",
    r"Let $Y$ have mean $0$ and variance $1$, like a standard normal. $$ E[Y^4] + 1 = 4 $$",
    r"Let $g(x) = x / s$. When $s = 1$, it is the identity. Returning to general $s$, $$ g(2x)"
    r" = 2x $$",
    r"Let $Y \sim \mathrm{Gamma}(a, s)$, in the shape-scale form. $$ E[Y] = a / s $$",
    r"Let $q \in (0, 1)$. Now assume $q \geq 0$ and $q \leq 1$. $$ q (1 - q) > 0 $$",
    *(
        rf"Let $A$ be an $n \times n$ matrix. {words} Then $$ \nabla_x x^T A x = 2 A x $$"
        for words in (
            "We do not assume that $A$ is symmetric.",
            "The matrix $A$ comes from a graph, so we don't require it to be symmetric.",
            "There is no reason for $A$ to be symmetric.",
            "It is not known whether $A$ is symmetric.",
            "Do not suppose $A$ symmetric.",
            "We drop the assumption that $A$ is symmetric.",
            "We never assume that $$ A = A^T . $$",
            "$A$ is not guaranteed to be symmetric.",
            "$A$ isn't symmetric.",
            "$A$ is almost symmetric.",
            "$B$, but not $A$, is symmetric.",
            "$B$ is symmetric, unlike $A$.",
            "Check whether $A$ is symmetric.",
            "Symmetry of $A$ is not assumed.",
            "The lack of symmetry of $A$ matters.",
            "$A$ is not, in general, symmetric.",
            "$A$ is not diagonal, orthogonal or symmetric.",
            "$A$ is symmetric only in special cases.",
        )
    ),
    r"Let $x$ be real. We cannot assume that $x > 0$. $$ \sqrt{x^2} = x $$",
    r"We do not assume that $X$ and $Y$ are independent. $$ E[XY] = E[X] E[Y] $$",
    REALS + r"$$ J = a^2 b $$ One solve gives $$ \frac{\partial J}{\partial b} = a^2 $$ "
    r"$$ \frac{\partial J}{\partial a} = a b $$",
    REALS + r"What if $b = 0$? In general, $$ (a + b)^2 = a^2 + b^2 $$",
    r"$$ \sum_k y_k = 1 $$",
    r"The signs $a$ and $b$ are independent once the cause is known. $$ P(a \mid b) = P(a) $$",
    r"$$ \frac{\partial L}{\partial w} = 0 $$",
    r"$$ \size{a + b} = \size{a} + \size{b} $$",
    r"$$ p(x_t | x_{t-1}) = p(x_t) $$",
    r"$$ \mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y] $$",
    r"$$ \mathbb{E}[X^2] = \mathbb{E}[X]^2 $$",
    r"$$ \sqrt{x^2} = x $$",
    r"$$ f(a + b) = f(a) + f(b) $$",
    r"$$ \mathbf{A} \mathbf{B} = \mathbf{B} \mathbf{A} $$",
    r"$$ \nabla_\theta \log p(x; \theta) = 0 $$",
    r"Let $x, m \in \mathbb{R}$, $f(x) = (x - m)^2 / 2$ and $r = x - m$. \begin{align} f'(x) "
    r"&= r \end{align} Rearranging, $$ x = m - r $$",
    r"$$ P(A \mid B^c) = P(A \mid B) $$",
    r"$$ p(x \mid y^d) = p(x \mid y) $$",
    r"$$ m(A \cup B) = m(A \cap B) $$",
    r"$$ P(A \cup B) = P(A) + P(B) $$",
    r"$$ \sum_{i=1}^n P(A_i^c) = n P(A_i^c) $$",
    r"Let $a, b \in \mathbb{R}$, and let $g$ be the gap between $a$ and $b$. Then $$ a \le g "
    r"$$",
    r"$$ -\int p(x) \log p(x) \, dx \ge 0 $$",
    r"Let $x \sim \mathcal{N}(0, 1)$ and $y \sim \mathcal{N}(0, 1)$. $$ E_q[x y] = E_q[x] "
    r"E_q[y] $$",
    r"$$ KL(P^1 \| P^2) = 0 $$",
]

REPAIRS = [
    (MATRICES, r"$$ (A x)^T y = x^T A y $$", r"$$ (A x)^T y = x^T A^T y $$"),
    (REALS, r"$$ (a - b)^2 = a^2 + 2ab + b^2 $$", r"$$ (a - b)^2 = a^2 - 2ab + b^2 $$"),
    (REALS, r"$$ a^2 + b^2 \leq 2ab $$", r"$$ a^2 + b^2 \geq 2ab $$"),
    (REALS, r"$$ (a + b)(a - b) = a^2 b^2 $$", r"$$ (a + b)(a - b) = a^2 - b^2 $$"),
    (
        r"Let $W \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$ and $y \in \mathbb{R}^m$.",
        r"$$ W^T (W x - y) = W W x - W y $$",
        r"$$ W^T (W x - y) = W^T W x - W^T y $$",
    ),
    (
        r"\newcommand{\half}[1]{\frac{#1}{2}} Let $a \in \mathbb{R}$.",
        r"$$ \half{a - 1} + 1 = \half{a - 1 + 3} $$",
        r"$$ \half{a - 1} + 1 = \half{a - 2 + 3} $$",
    ),
]


@pytest.mark.parametrize("text", HOLDS)
def test_a_true_step_holds(text):
    last = findings(text)[-1]
    assert last.verdict in ("proved", "tested"), last


@pytest.mark.parametrize("text", WRONG)
def test_a_slip_is_wrong(text):
    *earlier, last = findings(text)
    assert last.verdict == "wrong", last
    assert "wrong" not in [finding.verdict for finding in earlier]


@pytest.mark.parametrize("text", NEVER_ACCUSED)
def test_what_may_rest_on_something_unread_is_not_wrong(text):
    found = findings(text)
    assert found
    assert [finding for finding in found if finding.verdict == "wrong"] == []
    assert [finding for finding in found if "please report" in finding.reason] == []


@pytest.mark.parametrize("text", NEVER_BLESSED)
def test_no_implausible_reading_saves_a_step(text):
    last = findings(text)[-1]
    assert last.verdict not in ("proved", "tested"), last
    assert "please report" not in last.reason


@pytest.mark.parametrize(("prose", "faulty", "mended"), REPAIRS)
def test_a_repair_is_the_source_line_mended(prose, faulty, mended):
    last = findings(f"{prose}\n{faulty}")[-1]
    assert last.repair and last.repair.text == mended
    assert last.underline


def test_an_assumption_counts_in_every_section():
    text = r"\section{One} \section{Two} $$ \nabla_x x^T A x = 2 A x $$"
    assert findings(text)[-1].verdict == "unchecked"
    assert findings(text, "A is symmetric")[-1].verdict in ("proved", "tested")


def test_an_unclosed_bracket_is_named_with_its_place():
    (finding,) = findings("\n$$ a = \\log(1 + b $$")
    assert finding.reason == "the bracket `(` is never closed (line 2, column 12)"


def test_an_inferred_shape_is_listed():
    (finding,) = findings(r"$$ x^T y = y^T x $$")
    assert finding.assumed == (r"x \in \mathbb{R}^{n}", r"y \in \mathbb{R}^{n}")


def test_a_circular_formula_for_a_probability_is_written_out_once():
    *_, last = findings(
        r"$$ p(z) = c(z) = \sqrt{p(z) \cdot p(z) \cdot q(z)} $$ Then $$ 2 p(z) = p(z) + p(z) $$"
    )
    assert last.verdict == "proved"
    assert last.reading.count("sqrt") == 3


def test_a_line_whose_shapes_clash_is_blamed_once():
    found = findings(MATRICES + r"$$ A (x + y) = A x + A y = x A + y A B B = x^T B y $$")
    assert [finding.verdict for finding in found] == ["proved", "wrong", "unchecked"]
